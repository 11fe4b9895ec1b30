import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { CODES } from '../../../../api/geni/aggregate/codes.ts';
import { authorize, PRIVILEGES } from '../../../../api/geni/aggregate/credentials/authorize.ts';
import { urnOf } from '../../../../api/geni/aggregate/credentials/certificates.ts';
import { AUTHORITY, federationOfTrust, sfa } from './support/aggregate.js';
import { urn } from './support/certificates.js';
import { credential, HOUR, inHours, unarmoured } from './support/credentials.js';

const trust = federationOfTrust();
const { root, alice, bob, issue } = trust;
const carol = issue(urn(AUTHORITY, 'user', 'carol'), root);
const target = trust.slice('s1');
const own = credential({ owner: alice, target });
afterAll(trust.remove);

/** The grant, or the code and message of the refusal. */
function judge(given, { caller = alice, slice = target, privileges = PRIVILEGES.use, roots = [root], hours = 0 } = {}) {
  const offered = [given].flat().map((each) => each.text ?? each);
  const demand = { caller: caller.urn, slice: { urn: slice.urn, privileges } };
  const certificates = roots.map(({ x509 }) => x509);
  try {
    return authorize(offered, demand, certificates, Date.now() + hours * HOUR);
  } catch (error) {
    if (error.name !== 'CallError') throw error;
    return `${CODES[error.code]} ${error.message}`;
  }
}

describe('a sound credential', () => {
  it('grants what it says, with * spelled out', () => {
    const privileges = ['refresh', 'embed', 'bind', 'control', 'info'];
    expect(judge(own)).toEqual({ owner: alice.urn, target: target.urn, privileges, expires: Date.parse(own.expires) });
  });

  it.each([
    ['signed with SHA-256', () => credential({ owner: alice, target, hash: 'sha256' })],
    ['whose time has no zone', () => credential({ owner: alice, target, expires: inHours(1).slice(0, -1) })],
    ['with bare certificates', () => credential({ owner: { ...alice, chain: [unarmoured(alice.pem)] }, target })],
    ['saved on Windows', () => `\ufeff${own.text.replaceAll('\n', '\r\n')}`],
    ['in the struct of version 3', () => sfa(own)],
    ['under a type that omni could not tell', () => ({ ...sfa(own), geni_type: 'geni_unknown' })],
    ['beside one of another type', () => [{ geni_type: 'geni_abac', geni_value: '<x/>' }, sfa(own)]],
    ['beside bad ones', () => ['junk', credential({ owner: bob, target }), own]],
  ])('is accepted %s', (_, make) => expect(judge(make())).toMatchObject({ owner: alice.urn }));

  it('may come from an authority below the root, which may itself be the trusted root', () => {
    const project = issue(urn(`${AUTHORITY}:project`, 'authority', 'sa'), root);
    const slice = issue(urn(`${AUTHORITY}:project`, 'slice', 's'), project);
    const member = issue(urn(`${AUTHORITY}:project`, 'user', 'dana'), project);
    expect(judge(credential({ owner: alice, target: slice }), { slice })).toMatchObject({ target: slice.urn });
    const inside = credential({ owner: member, target: slice });
    expect(judge(inside, { slice, caller: member, roots: [project] })).toMatchObject({ owner: member.urn });
    expect(judge(credential({ owner: alice, target, signer: project }))).toMatch(/^23 .*no authority over/);
  });

  it('is the one that lasts longest, of several', () => {
    const [short, long] = [1, 100].map((hours) => credential({ owner: alice, target, expires: inHours(hours) }));
    expect(judge([short, long, own]).expires).toBe(Date.parse(long.expires));
  });

  it.each([
    ['sa', true, false],
    ['control', true, false],
    ['embed', true, true],
    ['info', false, false],
  ])('with the privilege %s covers use: %s, and shutdown: %s', (name, ...allowed) => {
    const given = credential({ owner: alice, target, privileges: { [name]: false } });
    const results = [PRIVILEGES.use, PRIVILEGES.shutDown].map((privileges) => judge(given, { privileges }));
    expect(results).toEqual(allowed.map((yes) => (yes ? expect.any(Object) : expect.stringMatching(/^3 .*lacks/))));
  });
});

describe('trust', () => {
  it('is not had by a root that only has the same name', () => {
    const impostor = issue(root.urn);
    const forged = { owner: issue(alice.urn, impostor), target: issue(target.urn, impostor), signer: impostor };
    for (const [part, certificate] of Object.entries(forged)) {
      expect(judge(credential({ owner: alice, target, signer: root, [part]: certificate }))).toMatch(/^23 /);
    }
  });

  it("stops at the edge of a trusted authority's name", () => {
    for (const authority of ['other', 'example:tes', `${AUTHORITY}:lab`]) {
      const other = issue(urn(authority, 'authority', 'sa'), undefined, { key: bob.key });
      const roots = [root, other];
      expect(judge(credential({ owner: alice, target: issue(target.urn, other) }), { roots })).toMatch(/^23 /);
      expect(judge(credential({ owner: alice, target, signer: other }), { roots })).toMatch(/^23 /);
    }
  });

  it('is not handed on by a user, even one with a CA certificate, nor by an authority without', () => {
    const user = issue(bob.urn, root, { ca: true });
    const clerk = issue(urn(AUTHORITY, 'authority', 'clerk'), root, { ca: false });
    for (const issuer of [bob, user, clerk]) {
      expect(judge(credential({ owner: alice, target: issue(target.urn, issuer) }))).toMatch(/^23 /);
    }
    expect(judge(credential({ owner: alice, target, signer: alice }))).toMatch(/^23 .*no authority/);
  });

  it('ends with the credential, or with any certificate in it', () => {
    expect(judge(own, { hours: 73 })).toBe(`21 The credential expired at ${own.expires}.`);
    const brief = issue(target.urn, root, { days: 1 });
    expect(judge(credential({ owner: alice, target: brief }), { hours: 25 })).toMatch(/^21 The certificate of .*s1/);
    expect(judge(own, { hours: -1 })).toMatch(/^21 The certificate/);
  });

  it('takes no name from inside another', () => {
    const names = `@names\n[names]\nDNS.1=x, URI:${alice.urn}\nURI.1=urn:uuid:1\nURI.2=${bob.urn}`;
    expect(urnOf(issue(bob.urn, root, { names, key: bob.key }).x509)).toBe(bob.urn);
  });

  it('is for one caller and one slice', () => {
    expect(judge(own, { caller: bob })).toMatch(/^22 .*belongs to .*alice/);
    expect(judge(own, { slice: trust.slice('s2') })).toMatch(/^22 .*is for .*s1/);
  });

  it('reports the fault of the credential that was meant', () => {
    const stale = credential({ owner: alice, target, expires: inHours(-1) });
    expect(judge([credential({ owner: alice, target: alice }), stale])).toMatch(/^21 /);
  });
});

describe('delegation', () => {
  const limited = credential({ owner: alice, target, privileges: { control: true, embed: false } });
  const toBob = (terms) => judge(credential({ owner: bob, parent: limited, ...terms }), { caller: bob });
  const control = { privileges: { control: false } };

  it('passes privileges down a chain, which ends when its last link does', () => {
    const expires = inHours(2);
    const second = credential({ owner: bob, parent: own, privileges: { control: true } });
    const third = credential({ owner: carol, parent: second, expires, ...control });
    expect(judge(third, { caller: carol })).toMatchObject({ privileges: ['control'], expires: Date.parse(expires) });
    expect(judge(third)).toMatch(/^22 /);
  });

  it.each([
    ['adds a privilege', { privileges: { sa: false } }, /^20 .*"sa"/],
    ['adds them all', { privileges: { '*': false } }, /^20 .*"refresh"/],
    ['passes on one that may not be', { privileges: { embed: false } }, /^20 .*"embed"/],
    ['lasts longer', { ...control, expires: inHours(80) }, /^20 .*outlasts/],
    ['changes the target', { ...control, target: trust.slice('s2') }, /^20 .*target/],
    ['is signed by its new owner', { ...control, signer: bob }, /^20 .*does not own/],
    ['is signed by the authority', { ...control, signer: root }, /^20 .*does not own/],
  ])('is refused if it %s', (_, terms, refusal) => expect(toBob(terms)).toMatch(refusal));

  it('is checked at every level', () => {
    const grasping = credential({ owner: bob, parent: limited, privileges: { embed: true } });
    const third = credential({ owner: carol, parent: grasping, privileges: { embed: false } });
    expect(judge(third, { caller: carol })).toMatch(/^20 .*"embed"/);
  });

  it('needs a parent that its authority signed as it stands', () => {
    const improved = { ...limited, element: limited.element.replace('false', 'true') };
    expect(toBob({ parent: improved, privileges: { embed: false } })).toMatch(/^20 .*does not match/);
    expect(toBob({ parent: { ...limited, signatures: [''] }, ...control })).toMatch(/^20 .*not signed/);
    expect(toBob({ parent: credential({ owner: bob, target, signer: bob }) })).toMatch(/^23 /);
  });

  it('has a limit', () => {
    const chain = [own];
    while (chain.length < 9) chain.push(credential({ owner: alice, parent: chain.at(-1) }));
    expect(judge(chain[7])).toMatchObject({ owner: alice.urn });
    expect(judge(chain[8])).toMatch(/^20 .*more than 7 times/);
  });
});

describe('the document', () => {
  const other = credential({ owner: alice, target: trust.slice('s2') });
  const renamed = own.element.replace('ref0', 'copy');

  it.each([
    ['before it', (signed) => renamed + signed],
    ['after it', (signed) => signed + renamed],
    ['with its id', (signed) => own.element + signed],
    ['with it hidden', (signed) => `${own.element}<extra>${signed}</extra>`],
    ['as its child', (signed) => renamed.replace('</credential>', `<parent>${signed}</parent>$&`)],
    ['as its child, with its id', (signed) => own.element.replace('</credential>', `<parent>${signed}</parent>$&`)],
    ['in another namespace', (signed) => renamed.replace('<credential', '$& xmlns="urn:x"') + signed],
  ])('may not have an unsigned credential beside the signed one: %s', (_, arrange) => {
    expect(judge(other.text.replace(other.element, () => arrange(other.element)))).toMatch(/^20 /);
  });

  it('is read as it was signed, so a comment cannot cut a value short', () => {
    const narrow = credential({ owner: alice, target, privileges: { sample: false } });
    expect(judge(narrow.text.replace('sample', 'sa<!---->mple'))).toMatch(/^3 /);
  });

  it("is invalid if a date in its signer's certificate is damaged", () => {
    const damaged = own.text.replace(/(?<=<X509Certificate>)[^<]+/, (base64) => {
      const der = Buffer.from(base64, 'base64').toString('latin1');
      return Buffer.from(der.replace(/\d{12}Z/, '99999999999xZ'), 'latin1').toString('base64');
    });
    expect(judge(damaged)).toMatch(/^20 .*no certificate/);
  });

  it('grants nothing else after any one character is changed', () => {
    const grant = judge(own);
    const change = fc.property(fc.nat(own.text.length - 1), fc.constantFrom(...'a9<"/ &'), (at, character) => {
      const result = judge(own.text.slice(0, at) + character + own.text.slice(at + 1));
      if (typeof result === 'string') expect(result).toMatch(/^2[013] /);
      else expect(result).toEqual(grant);
    });
    fc.assert(change, { seed: 1, numRuns: 150 });
  });

  it.each([
    ['nothing', [], /^3 /],
    ['only a speaks-for credential', [{ geni_type: 'geni_abac', geni_value: '' }], /^13 /],
    ['one of that type as text', credential({ owner: alice, target, type: 'abac' }), /^20 .*type/],
    ['empty text', '', /^20 /],
    ['other XML', '<rspec/>', /^20 .*no signed-credential/],
    ['half of one', own.text.slice(0, 3000), /^20 .*well-formed/],
    ['a DOCTYPE', own.text.replace('\n', '<!DOCTYPE x [<!ENTITY e "e">]>'), /^20 .*DOCTYPE/],
    ['no signature', own.text.replace(own.signatures[0], ''), /^20 .*not signed/],
    ['a keyed hash for a signature', own.text.replace('rsa-sha1', 'hmac-sha1'), /^20 /],
    ['no time', credential({ owner: alice, target, expires: 'soon' }), /^20 .*expires/],
    ['too many elements', own.text.replace('<signatures>', `$&${'<x>'.repeat(5000)}`), /^20 .*1000 elements/],
    ['too much text', own.text.replace('<signatures>', `$&${' '.repeat(300_000)}`), /^6 /],
  ])('is refused if it is or has %s', (_, given, refusal) => expect(judge(given)).toMatch(refusal));
});
