import { describe, expect, it } from 'vitest';
import { folderOf } from '../../support/folders.js';
import { codesOf, domainId, dumbbell, portId, request, SITES, site } from '../support/documents.js';
import { running } from '../support/running.js';

const nicknamed = (name, nickname) => `${SITES[`${name}.ttl`]} :uplink topology:hasName "${nickname}" .`;

describe('a name that several things answer to', () => {
  it('marks nothing failed, and is refused with its candidates', async () => {
    const { call } = await running({ ads: [folderOf({ ...SITES, 'east.ttl': nicknamed('east', 'west') })] });
    const { status, json } = await call('POST', '/v1/failures', JSON.stringify({ element: 'west' }));
    expect([status, codesOf(json)]).toEqual([422, ['ambiguous-name']]);
    for (const id of [domainId('west'), portId('east')]) expect(json.detail).toContain(id);
    expect((await call('GET', '/v1/failures')).json.failures).toEqual([]);
    expect((await call('POST', '/v1/failures', JSON.stringify({ element: domainId('west') }))).status).toBe(200);
  });

  it('is refused in a request with its candidates', async () => {
    const ads = folderOf({ 'east.ttl': nicknamed('east', 'lab'), 'west.ttl': nicknamed('west', 'lab') });
    const { call } = await running({ ads: [ads] });
    const links = { id: '#wire', connects: ['#a', { port: 'lab' }] };
    const { json } = await call('POST', '/v1/embed', request({ nodes: { id: '#a', size: 'XOSmall' }, links }));
    expect(codesOf(json)).toEqual(['ambiguous-name']);
    for (const name of ['east', 'west']) expect(json.detail).toContain(portId(name));
  });
});

describe('a domain that carries slices', () => {
  it("stays its owner's after a withdrawal, until the slices are gone", async () => {
    const { caller } = await running({ ads: [folderOf({ 'east.ttl': SITES['east.ttl'] })] });
    const [owner, stranger] = [await caller('west', 'provider'), await caller('stranger', 'provider')];
    const user = await caller('user', 'user');
    await owner('PUT', '/v1/advertisements/west', SITES['west.ttl']);
    const { json: slice } = await user('POST', '/v1/slices', dumbbell());
    await owner('DELETE', '/v1/advertisements/west');

    expect((await stranger('PUT', '/v1/advertisements/west', site('north', 'south'))).status).toBe(201);
    const namesake = SITES['west.ttl'].replaceAll('https://west.example', 'https://other.example');
    for (const document of [SITES['west.ttl'], namesake])
      expect((await stranger('PUT', '/v1/advertisements/mine', document)).status).toBe(403);
    expect((await owner('PUT', '/v1/advertisements/again', SITES['west.ttl'])).status).toBe(201);

    await owner('DELETE', '/v1/advertisements/again');
    await user('DELETE', `/v1/slices/${slice.id}`);
    expect((await stranger('PUT', '/v1/advertisements/mine', SITES['west.ttl'])).status).toBe(201);
  });
});
