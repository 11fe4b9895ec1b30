import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { describeText, domainsOf } from '../../support/descriptions.js';
import { folderOf } from '../../support/folders.js';
import { domainId, dumbbell, portId, SITES, site, turtle } from '../support/documents.js';
import { running } from '../support/running.js';

const namesOn = async ({ call }) =>
  (await call('GET', '/v1/advertisements')).json.advertisements.map(({ name }) => name);

describe('advertisements', () => {
  it('are published, read, replaced and withdrawn with no restart', async () => {
    const { call } = await running({ ads: null });
    const first = await call('PUT', '/v1/advertisements/east', SITES['east.ttl']);
    expect([first.status, first.json.domains]).toEqual([201, [domainId('east')]]);
    expect(first.json.warnings.map(({ code }) => code)).toEqual(['dangling-link']);
    await call('PUT', '/v1/advertisements/west', SITES['west.ttl']);
    const tag = async () => (await call('POST', '/v1/embed', dumbbell())).json.links[0].paths[0][0].out.tag;
    expect(await tag()).toBe(100);

    const narrower = site('west', 'east', { tags: '102' });
    expect((await call('PUT', '/v1/advertisements/west', narrower)).status).toBe(200);
    expect(await tag()).toBe(102);
    expect(await call('GET', '/v1/advertisements/west')).toMatchObject({ type: 'text/turtle', text: narrower });
    const xml = await call('GET', '/v1/advertisements/west', undefined, { accept: 'application/rdf+xml' });
    expect(xml.type).toBe('application/rdf+xml');
    expect(domainsOf([await describeText(xml.text)])).toEqual(domainsOf([await describeText(narrower)]));

    expect((await call('DELETE', '/v1/advertisements/west')).status).toBe(200);
    expect((await call('POST', '/v1/embed', dumbbell())).json.reasons[0].code).toBe('unknown-domain');
    expect((await call('GET', '/v1/advertisements/west')).status).toBe(404);
    expect((await call('DELETE', '/v1/advertisements/west')).status).toBe(404);
  });

  it('stay as they were when a replacement is refused', async () => {
    const { call } = await running();
    const put = async (name, body) => (await call('PUT', `/v1/advertisements/${name}`, body)).status;
    expect(await put('east', SITES['east.ttl'].slice(0, -30))).toBe(400);
    expect(await put('east', site('east', 'west', { tags: 'many' }))).toBe(422);
    expect(await put('east', dumbbell())).toBe(422);
    expect(await put('rival', site('east', 'west', { servers: 1 }))).toBe(422);
    expect(await namesOn({ call })).toEqual(['east.ttl', 'west.ttl']);
    expect((await call('POST', '/v1/embed', dumbbell())).status).toBe(200);
  });

  it('go to one publisher when two claim a domain at once', async () => {
    const { call, service } = await running({ ads: null });
    const put = (name, body) => call('PUT', `/v1/advertisements/${name}`, body);
    const answers = await Promise.all([
      put('a', site('east', 'x')),
      put('b', site('east', 'y')),
      put('c', site('west', 'x')),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 422]);
    expect(service.federation.knowledge.names).toEqual(await namesOn({ call }));
  });

  it('are served in the encoding that their XML declaration names', async () => {
    const { call } = await running({ ads: null });
    const labelled = `${SITES['east.ttl']} :east topology:hasName "Zürich" .`;
    const { text } = await call('POST', '/v1/convert?to=rdfxml', labelled);
    await call('PUT', '/v1/advertisements/east', Buffer.from(text.replace(/utf-8/i, 'ISO-8859-1'), 'latin1'));
    const stored = Buffer.from((await call('GET', '/v1/advertisements/east')).text);
    expect((await call('POST', '/v1/convert?to=turtle', stored)).text).toContain('Zürich');
  });

  it('read as they stand free at a time, as does the federation', async () => {
    const { call } = await running();
    const { json: slice } = await call('POST', '/v1/slices', dumbbell({ bandwidth: 4e8 }));
    const freeAt = async (at) => {
      const { text } = await call('GET', `/v1/advertisements/east?at=${at}`);
      const [{ pools, ports }] = domainsOf([await describeText(text)]);
      return [pools[0].capacity.cores, ports[0].bandwidth];
    };
    expect(await freeAt('now')).toEqual([4999, 6e8]);
    expect(await freeAt(slice.term.end.replace('Z', '+00:00'))).toEqual([5000, 1e9]);
    expect((await call('GET', '/v1/advertisements/east?at=tomorrow')).status).toBe(400);

    const { json: now } = await call('GET', '/v1/federation');
    expect(now.wires.map(({ a, b }) => [a, b].sort())).toEqual([[portId('east'), portId('west')]]);
    expect(now.domains[0]).toMatchObject({
      name: 'east',
      role: 'site',
      advertisements: ['east.ttl'],
      booked: { tags: '100' },
      pools: [{ capacity: { cores: 5000 }, booked: { cores: 1 } }],
      ports: [{ tags: '100-102', booked: { bandwidth: 4e8 } }],
    });
    const { json: later } = await call('GET', `/v1/federation?at=${slice.term.end}`);
    expect(later.domains[0]).toMatchObject({ booked: { tags: '' }, pools: [{ booked: { cores: 0 } }] });
  });

  it('report the slices that a withdrawal affects, and keep them', async () => {
    const { call } = await running();
    const { json: slice } = await call('POST', '/v1/slices', dumbbell());
    const { json } = await call('DELETE', '/v1/advertisements/west');
    expect(json).toMatchObject({ affectedCount: 1, affected: [{ id: slice.id }] });
    const { json: kept } = await call('GET', `/v1/slices/${slice.id}`);
    expect(kept).toMatchObject({ state: 'active', links: slice.links, reasons: json.affected[0].reasons });
    expect((await call('PUT', '/v1/advertisements/west', SITES['west.ttl'])).json.affectedCount).toBe(0);
  });
});

describe('advertisements in a ledger', () => {
  it('reach every server that shares it', async () => {
    const data = folderOf();
    const [one, other] = [await running({ data }), await running({ data, ads: null })];
    expect((await other.call('POST', '/v1/embed', dumbbell())).status).toBe(200);
    await other.call('PUT', '/v1/advertisements/west', site('west', 'east', { tags: '101' }));
    expect((await one.call('POST', '/v1/slices', dumbbell())).json.links[0].paths[0][0].out.tag).toBe(101);
  });

  it('follow the files at each start, except where a caller replaced or withdrew one', async () => {
    const [data, ads] = [
      folderOf(),
      folderOf({ ...SITES, 'north.ttl': site('north', 'south'), 'old.ttl': site('old', 'x') }),
    ];
    const before = await running({ data, ads: [ads] });
    const replaced = site('west', 'east', { servers: 7 });
    await before.call('PUT', '/v1/advertisements/west', replaced);
    await before.call('DELETE', '/v1/advertisements/north');
    await before.call('PUT', '/v1/advertisements/south', site('south', 'north'));
    await before.close();

    const edited = site('east', 'west', { servers: 9 });
    writeFileSync(join(ads, 'east.ttl'), edited);
    rmSync(join(ads, 'old.ttl'));
    const onError = vi.fn();
    const after = await running({ data, ads: [ads], onError });
    expect(await namesOn(after)).toEqual(['east.ttl', 'south', 'west.ttl']);
    expect((await after.call('GET', '/v1/advertisements/east')).text).toBe(edited);
    expect((await after.call('GET', '/v1/advertisements/west')).text).toBe(replaced);
    expect(onError.mock.calls.map(([{ message }]) => /\w+\.ttl/.exec(message)[0])).toEqual(['north.ttl', 'west.ttl']);
  });

  it('are left out by a server that cannot accept them, which still starts', async () => {
    const data = folderOf();
    const writer = await running({ data });
    const bad = { name: 'bad', owner: 'someone', content: site('bad', 'x', { tags: 'many' }) };
    const cut = { name: 'cut', owner: 'someone', content: '<cut' };
    await writer.service.broker.advertisements.apply(
      [bad, cut].map((advertisement) => ({ name: advertisement.name, advertisement })),
    );
    const onError = vi.fn();
    const { service, call } = await running({ data, ads: null, onError });
    expect(service.federation.knowledge.names).toEqual(['east.ttl', 'west.ttl']);
    expect(onError).toHaveBeenCalledTimes(2);
    expect((await call('DELETE', '/v1/advertisements/bad')).status).toBe(200);
  });
});

describe('a provider', () => {
  it("cannot overwrite, withdraw, claim, add to or take a name from another's domain", async () => {
    const { caller, service } = await running({ ads: null });
    const [east, west] = [await caller('east', 'provider'), await caller('west', 'provider')];
    const nickname = ':uplink topology:hasName "uplink" .';
    const named = `${SITES['east.ttl']} ${nickname} :uplink topology:hasURN "urn:example:east" .`;
    expect((await east('PUT', '/v1/advertisements/east', named)).status).toBe(201);
    const { domains } = service.federation.knowledge;
    const own = SITES['west.ttl'];
    const trespasses = {
      overwrite: ['PUT', 'east', own],
      withdraw: ['DELETE', 'east'],
      handOver: ['PUT', 'west?owner=east', own],
      claim: ['PUT', 'west', site('east', 'west', { servers: 1 })],
      addPort: ['PUT', 'west', turtle(`<${domainId('east')}> topology:hasInterface <#tap> . <#tap> sv:tags "5" .`)],
      takePort: ['PUT', 'west', `${own} :west topology:hasInterface <${portId('east')}> .`],
      addFact: ['PUT', 'west', `${own} <${portId('east')}> layer:bandwidth 5 .`],
      takeUrn: ['PUT', 'west', `${own} :uplink topology:hasURN "urn:example:east" .`],
      takeNickname: ['PUT', 'west', `${own} :uplink topology:hasName " Uplink" .`],
      nicknameAsDomain: ['PUT', 'west', `${own} :uplink topology:hasName "east" .`],
      domainAsNickname: ['PUT', 'west', turtle('<https://west.example/other#uplink> a sv:Domain .')],
      hostAsDomain: ['PUT', 'west', `${own} :vms sv:hasHost :w1 . :w1 topology:hasName "east" .`],
      takeName: ['PUT', 'west', turtle('<https://west.example/other#east> a sv:Domain .')],
    };
    for (const [trespass, [method, name, body]] of Object.entries(trespasses)) {
      expect([trespass, (await west(method, `/v1/advertisements/${name}`, body)).status]).toEqual([trespass, 403]);
    }
    expect(service.federation.knowledge.domains).toBe(domains);

    const introduced = `${own} <${portId('east')}> a topology:Interface ; topology:hasURN "urn:example:other" .`;
    expect((await west('PUT', '/v1/advertisements/west', introduced)).json.owner).toBe('west');
    expect(service.federation.substrate.findDomain('east')).toEqual(domains[0]);
  });

  it('gets a file from an operator, and learns only how many slices a change affects', async () => {
    const { caller } = await running();
    const [west, user, operator] = [
      await caller('west', 'provider'),
      await caller('u', 'user'),
      await caller('o', 'operator'),
    ];
    await user('POST', '/v1/slices', dumbbell());
    expect((await west('DELETE', '/v1/advertisements/west')).status).toBe(403);
    await operator('PUT', '/v1/advertisements/west?owner=west', SITES['west.ttl']);
    expect((await operator('PUT', '/v1/advertisements/west', SITES['west.ttl'])).json.owner).toBe('west');
    expect((await west('DELETE', '/v1/advertisements/west')).json).toMatchObject({ affectedCount: 1, affected: [] });
  });
});
