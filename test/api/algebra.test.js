import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { writeTurtle } from '../../ontology/write.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { federation } from '../support/builders.js';
import { describeText, domainsOf } from '../support/descriptions.js';
import { folderOf } from '../support/folders.js';
import { selvedge, startServer } from '../support/server.js';

const PATIENCE = 60_000;
const ad = writeTurtle(
  advertisementGraph(
    federation({ east: { cores: 8 }, west: { cores: 8 } }, [['east', 'west', { bandwidth: 1000, tags: '10-13' }]]),
  ),
);
const request = `
  @prefix sv: <urn:selvedge:vocab#> .
  @prefix compute: <http://geni-orca.renci.org/owl/compute.owl#> .
  @prefix layer: <http://geni-orca.renci.org/owl/layer.owl#> .
  @prefix request: <http://geni-orca.renci.org/owl/request.owl#> .
  <#slice> sv:node <#a>, <#b> ; sv:link <#link> ; compute:diskImage sv:SiteDefaultImage .
  <#a> request:inDomain "east" ; compute:numCPUCores 3 .
  <#b> request:inDomain "west" ; compute:numCPUCores 1 .
  <#link> sv:connects <#a>, <#b> ; layer:bandwidth 600 .`;

/** What the east site offers: cores, then its port's bandwidth and tags. */
async function eastOf(document) {
  const [{ pools, ports }] = domainsOf([await describeText(document)]);
  return [pools[0].capacity.cores, ports[0].bandwidth, ports[0].tags];
}
const WHOLE = [8, 1000, [10, 13]];

describe('selvedge algebra', () => {
  const folder = folderOf();
  const save = (name, text) => {
    writeFileSync(join(folder, name), text);
    return name;
  };
  const run = (line, input) => selvedge(line.split(' '), { cwd: folder, input });
  beforeAll(() => [save('ad.ttl', ad), save('request.ttl', request)]);

  it(
    'subtracts a request, says that a second does not fit, and adds back its manifest or its plan',
    async () => {
      const left = await run('algebra subtract request.ttl --ads ad.ttl --format rdfxml');
      expect(await eastOf(left.stdout)).toEqual([5, 400, [11, 13]]);
      expect(await run('algebra fits request.ttl --ads ad.ttl')).toMatchObject({ status: 0, stdout: 'It fits.\n' });
      const second = await run('algebra fits request.ttl --ads - --format json', left.stdout);
      expect([second.status, JSON.parse(second.stdout).reasons[0]]).toMatchObject([1, { needed: 600, free: 400 }]);
      for (const format of ['turtle', 'json']) {
        const part = save('part', (await run(`embed request.ttl --ads ad.ttl --format ${format}`)).stdout);
        expect(await eastOf((await run(`algebra add ${part} --ads -`, left.stdout)).stdout)).toEqual(WHOLE);
      }
      const twice = await run('algebra add part --ads ad.ttl');
      expect(twice).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('0 cores in use, not 3') });
    },
    PATIENCE,
  );

  it(
    'splits and merges',
    async () => {
      const [share, rest] = [
        await run('algebra split ad.ttl --share 25%'),
        await run('algebra split ad.ttl --share 1/4 --rest'),
      ];
      expect([await eastOf(share.stdout), await eastOf(rest.stdout)]).toEqual([
        [2, 250, [10, 10]],
        [6, 750, [11, 13]],
      ]);
      const merged = await run(`algebra merge ${save('share.ttl', share.stdout)} -`, rest.stdout);
      expect(merged.stdout).toBe((await run('algebra abstract ad.ttl')).stdout);
    },
    PATIENCE,
  );

  it.each([
    ['algebra split ad.ttl --share 25', 2, /fraction up to 1/],
    ['algebra subtract - --ads -', 2, /Only one document/],
    ['algebra add request.ttl --ads ad.ttl', 1, /Add its manifest or its plan/],
    ['algebra abstract request.ttl', 1, /not-an-advertisement/],
    ['algebra merge ad.ttl ad.ttl', 1, /not-used/],
  ])(
    'refuses `%s`',
    async (line, status, message) => {
      expect(await run(line)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    },
    PATIENCE,
  );
});

describe('POST /v1/algebra', () => {
  let server;
  beforeAll(async () => {
    server = await startServer();
  }, PATIENCE);
  afterAll(() => server.stop());
  const post = (operation, body, headers) =>
    server.call('POST', `/v1/algebra/${operation}`, { body: JSON.stringify(body), headers });

  it(
    'does each operation',
    async () => {
      expect((await post('fits', { ads: [ad], part: request })).json).toEqual({ outcome: 'fits' });
      const share = await post('split', { ads: [ad], share: 0.25 }, { accept: 'application/ld+json' });
      expect(share.type).toBe('application/ld+json');
      const rest = await post('subtract', { ads: [ad], part: share.text });
      expect(await eastOf(rest.text)).toEqual([6, 750, [11, 13]]);
      for (const [operation, body] of [
        ['add', { ads: [rest.text], part: share.text }],
        ['merge', { offers: [[share.text], [rest.text]] }],
        ['abstract?format=rdfxml', { ads: [ad] }],
      ]) {
        expect(await eastOf((await post(operation, body)).text)).toEqual(WHOLE);
      }
      expect(await post('fits', { ads: [share.text], part: request })).toMatchObject({
        status: 409,
        json: { outcome: 'infeasible' },
      });
    },
    PATIENCE,
  );

  it(
    'names the document or field at fault',
    async () => {
      expect((await post('abstract', { ads: [ad, '<cut'] })).json).toMatchObject({
        status: 400,
        detail: expect.stringContaining('ads.1'),
      });
      expect((await post('split', { ads: [ad], share: 2 })).json).toMatchObject({
        status: 400,
        detail: expect.stringContaining('share'),
      });
      expect((await post('abstract', { ads: [request] })).status).toBe(422);
    },
    PATIENCE,
  );
});
