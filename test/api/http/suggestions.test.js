import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MEDIA_TYPES } from '../../../service/formats.ts';
import { projectFile } from '../../support/requirements.js';
import { request } from '../support/documents.js';
import { running } from '../support/running.js';

const serving = () => running({ ads: [projectFile('fixtures/federation')] });
const node = (id, domain, fields) => ({ id: `#${id}`, domain, size: 'XOSmall', ...fields });
const pair = (link, fields, right = 'summit') =>
  request({
    nodes: [node('left', 'harbor'), node('right', right)],
    links: { id: '#wire', connects: ['#left', '#right'], ...link },
    ...fields,
  });
const circuit = (end) => request({ links: { id: '#feed', connects: [end, { port: 'summit-observatory' }] } });
const group = (fields) => request({ nodes: node('workers', undefined, fields) });
const inHours = (hours) => new Date(Math.ceil(Date.now() / 1000) * 1000 + hours * 3_600_000).toISOString();
const toDelta = (term) => pair({ bandwidth: '1 Gbit/s' }, term, 'delta');

/** What is suggested, for which request, and what is booked beforehand. */
const CASES = [
  ['bandwidth', 'too wide a link', pair({ bandwidth: '30 Gbit/s' })],
  ['bandwidth', 'an odd remainder', pair({ bandwidth: 2e9 }, {}, 'delta'), pair({ bandwidth: 1234 }, {}, 'delta')],
  ['domain', 'a mistyped site', pair({}, {}, 'sumit')],
  ['maxHops', 'too few hops', pair({ maxHops: 3 })],
  ['tags', "a link's tags", pair({ tags: '7-9' })],
  ['tags', "a stitch port's tag", circuit({ port: 'urn:example:port:harbor-lab', tags: 7 })],
  ['tags', "a stitch port's choice", circuit({ port: 'harbor-lab', tags: '7-9' })],
  ['port', 'a mistyped port', circuit({ port: 'urn:example:port:harbor-lap', tags: 120 })],
  ['splittable', 'a group that no site holds', group({ count: 150, splittable: false })],
  ['count', 'a group that the federation cannot hold', group({ count: 5000, splittable: true })],
  ['count', 'a group with gaps', group({ count: 5000, splittable: true, 'sv:members': '2-4,10-5006' })],
  ['start', 'no term', toDelta({}), toDelta({ duration: '3h' })],
  ['start', 'a duration', toDelta({ duration: '2h' }), toDelta({ duration: '3h' })],
  ['start', 'a beginning and an end', toDelta({ start: inHours(1), end: inHours(2) }), toDelta({ duration: '3h' })],
];

async function followed({ call }, document, field) {
  const { reasons } = (await call('POST', '/v1/embed', document)).json;
  const suggestion = reasons.map((reason) => reason.suggestion).find((offered) => offered?.[field]);
  expect(suggestion, JSON.stringify(reasons)).toBeDefined();
  return call('POST', '/v1/follow', JSON.stringify({ document, suggestion }));
}

describe('following a suggestion', () => {
  it.each(CASES)('of %s for %s embeds, in every format', async (field, _, short, booked) => {
    const server = await serving();
    if (booked) expect((await server.call('POST', '/v1/slices', booked)).status).toBe(201);
    for (const format of ['short', 'turtle', 'rdfxml', 'jsonld', 'rspec']) {
      const document = format === 'short' ? short : (await server.call('POST', `/v1/convert?to=${format}`, short)).text;
      const { type, text } = await followed(server, document, field);
      expect(type, text).toBe(MEDIA_TYPES[format] ?? MEDIA_TYPES.jsonld);
      const { json } = await server.call('POST', '/v1/embed', text);
      expect(json.outcome, `${format}: ${json.detail}`).toBe('embedded');
      // Only the long form is searched for a list of members.
      if (format === 'short' && !short.includes('sv:members')) expect(text).toContain('urn:selvedge:context');
    }
  });

  it('changes nothing else in short JSON', async () => {
    const original = readFileSync(projectFile('fixtures/requests/dumbbell.jsonld'), 'utf8');
    const { text } = await followed(await serving(), original.replace('100 Mbit/s', '30 Gbit/s'), 'bandwidth');
    expect(text).toBe(original.replace('100 Mbit/s', '10 Gbit/s'));
  });

  it('keeps the length of a term that it moves', async () => {
    const server = await serving();
    const first = (await server.call('POST', '/v1/slices', toDelta({ duration: '3h' }))).json;
    const { text } = await followed(server, toDelta({ start: inHours(1), duration: '1h' }), 'start');
    const { term } = (await server.call('POST', '/v1/slices', text)).json;
    expect(term.start).toBe(first.term.end);
    expect(Date.parse(term.end) - Date.parse(term.start)).toBe(3_600_000);
  });

  it.each([
    ['another element', { element: 'selvedge:/request#other', bandwidth: 1 }, 422, 'inapplicable-suggestion'],
    ['what the element does not have', { element: 'selvedge:/request#left', count: 2 }, 422, 'inapplicable-suggestion'],
    ['what breaks a rule', { element: 'selvedge:/request#wire', maxHops: -1 }, 422, 'out-of-range'],
    ['a start that is no time', { element: 'selvedge:/request#slice', start: 'soon' }, 400, 'bad-request'],
  ])('refuses %s', async (_, suggestion, status, code) => {
    const answer = await (await serving()).call('POST', '/v1/follow', JSON.stringify({ document: pair(), suggestion }));
    expect([answer.status, answer.json.reasons[0].code]).toEqual([status, code]);
  });
});
