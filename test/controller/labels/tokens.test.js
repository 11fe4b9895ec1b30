import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { checkLabel, generateLabelKeys, signingKey, signLabel } from '../../../controller/index.ts';
import { circuitTask, nodeTask, termFromNow } from '../support/tasks.js';

const [keys, otherKeys] = [generateLabelKeys(), generateLabelKeys()];
const term = termFromNow();
const producer = { ...circuitTask(), term };
const consumer = { ...nodeTask(), term };
const [produced] = producer.produces;

const sign = ({ task, label, tag = 10, key = keys.privateKey } = {}) =>
  signLabel({ ...producer, ...task }, { ...produced, ...label }, tag, signingKey(key, 'key'));
const check = (token, labelKeys = [keys.publicKey], task = consumer) =>
  checkLabel(task, task.consumes[0], token, { id: producer.step.domain, labelKeys });
const encode = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');

describe('a signed label', () => {
  it('is accepted under any of the advertised keys, past one that is unreadable', async () => {
    expect(await check(await sign(), ['not a key', otherKeys.publicKey, keys.publicKey])).toBeUndefined();
  });

  it('may be signed with P-256', async () => {
    const pair = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const [key, advertised] = [pair.privateKey, pair.publicKey].map((half) =>
      JSON.stringify(half.export({ format: 'jwk' })),
    );
    expect(await check(await sign({ key }), [advertised])).toBeUndefined();
  });

  it('is refused when forged', async () => {
    const [header, payload, signature] = (await sign({ tag: 11 })).split('.');
    const altered = encode({ ...JSON.parse(Buffer.from(payload, 'base64url')), tag: 10 });
    const forgeries = [
      await sign({ key: otherKeys.privateKey }),
      [header, altered, signature].join('.'),
      [encode({ alg: 'none', typ: 'selvedge-label+jwt' }), altered, ''].join('.'),
      'nonsense',
    ];
    for (const token of forgeries)
      expect(await check(token)).toBe('it is not signed by any key that its producer advertises');
    expect(await check(undefined)).toBe('it is not signed');
    expect(await check(await sign(), [])).toBe('its producer advertises no key');
  });

  it.each([
    ['another slice', { task: { slice: 'slice-2' } }],
    ['another label', { label: { label: 'other' } }],
    ['another tag', { tag: 11 }],
    ['other ports', { label: { stretch: ['urn:test:exchange-0', 'urn:test:north-0'] } }],
    ['another term', { task: { term: termFromNow(-1, 5) } }],
    ['another domain', { task: { step: { domain: 'urn:test:other' } } }],
  ])('is refused when replayed from %s', async (from, change) => {
    expect(await check(await sign(change))).toMatch(from);
  });

  it('is refused outside its term', async () => {
    const within = async (term) => check(await sign({ task: { term } }), undefined, { ...consumer, term });
    expect(await within(termFromNow(-3, -2))).toBe('its term has ended');
    expect(await within(termFromNow(2, 3))).toBe('its "nbf" is not valid');
  });

  it('cannot be signed with a public key', () => {
    expect(() => signingKey(keys.publicKey, 'east.jwk')).toThrow('east.jwk: it is not a private Ed25519 or P-256 key');
  });
});
