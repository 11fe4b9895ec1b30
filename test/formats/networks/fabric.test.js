import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { asking } from '../../embedder/hosts/support.js';
import { planFor, reasonFor } from '../../embedder/support.js';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';

const SITE = readFileSync(projectFile('test/readers/samples/fabric.graphml'), 'utf8');
const changed = (from, to) => describeText(SITE.replace(from, to), 'site.graphml');

describe('a FABRIC site', () => {
  it('has its servers as hosts, with their components and what they delegate', async () => {
    const [{ name, pools, ports }] = domainsOf([await describeText(SITE)]);
    expect([name, ports[0].bandwidth]).toEqual(['LAKE', 25e9]);
    expect(pools[0].hosts).toMatchObject([
      {
        id: 'urn:fabric:testbed#lake-w1.example',
        capacity: { cores: 30, memory: 128_000, disk: 900 },
        hardwareTypes: ['R7525'],
        components: [
          { kind: 'GPU', model: 'Tesla T4', count: 2 },
          { kind: 'SmartNIC', model: 'ConnectX-5', count: 1, countsAs: ['NIC'] },
        ],
      },
    ]);
  });

  it('leaves out a component that cannot be read, with a warning at its line', async () => {
    const knowledge = new KnowledgeBase();
    const publication = knowledge.prepare([['site', await changed('{"unit": 1}', '{"unit": "one"}')]]);
    publication.commit();
    expect(publication.warnings()).toContainEqual(expect.objectContaining({ code: 'left-out', line: 15 }));
    expect(knowledge.domains[0].pools[0].hosts[0].components[0]).toMatchObject({ kind: 'GPU', count: 1 });
  });

  it.each([
    ['target="gpu1"', 'target="gpu9"', /site.graphml:\d+: an edge ends at "gpu9"/],
    ['id="gpu2"', 'id="gpu1"', /two nodes have the id "gpu1"/],
    ['>Server<', '>VM<', /advertises no server or switch/],
  ])('is unreadable with %s as %s', async (from, to, message) => {
    await expect(changed(from, to)).rejects.toThrow(message);
  });
});

describeWithShared("FABRIC's advertisements", () => {
  const read = (...names) =>
    Promise.all(names.map((name) => describeFile(sharedFile(`corpus/fabric/${name}.graphml`))));
  const all = () => read('AL2S', 'LBNL-ad', 'Network-ad', 'RENCI-ad', 'UKY-ad');
  const gpuNode = (id, more) => ({ id, cores: 8, memory: 32_000, components: { kind: 'GPU' }, ...more });
  const namesOn = (path, domains) => path.map((hop) => domains.find(({ id }) => id === hop.domain).name);
  const pair = (bandwidth, a, b) =>
    asking({
      nodes: [gpuNode('#a', a), gpuNode('#b', b)],
      links: { connects: ['#a', '#b'], bandwidth },
      sets: { type: 'Apart', elements: ['#a', '#b'] },
    });

  it('load together with no warning, and each alone', async () => {
    const descriptions = await all();
    const publication = new KnowledgeBase().prepare(descriptions.map((one) => [one.name, one]));
    expect([publication.reasons, publication.warnings()]).toEqual([[], []]);
    for (const one of descriptions) expect(domainsOf([one]).length).toBeGreaterThan(0);
  });

  it('give two GPU nodes that stay apart real hosts, and a route over the backbone', async () => {
    const domains = domainsOf(await all());
    const { nodes, links } = planFor(domains, await pair('10 Gbit/s'));
    for (const { host, components } of nodes) {
      expect(host).toMatch(/-w\d\.fabric-testbed\.net$/);
      expect(components).toMatchObject([{ kind: 'GPU', count: 1 }]);
    }
    expect(namesOn(links[0].paths[0], domains).filter((name) => name.endsWith('-data-sw'))).toHaveLength(2);
  });

  it("know that RENCI's trunks carry 10 Gbit/s", async () => {
    const reason = reasonFor(domainsOf(await all()), await pair('11 Gbit/s', { domain: 'RENC' }, { domain: 'UKY' }));
    expect(reason).toMatchObject({ code: 'insufficient-bandwidth', free: 10e9 });
  });

  it.each([
    ['RENCI-Chameleon-int', 'renc-data-sw', [2000, 2001]],
    ['al2s:core1.atla.net.internet2.edu:HundredGigE0/0/0/26', 'AL2S', [3020, 3029]],
  ])('reach the port %s through %s, on its own VLANs', async (port, through, [low, high]) => {
    const domains = domainsOf(await all());
    const asked = await asking({ nodes: gpuNode('#a', { host: 'lbnl-w2' }), links: { connects: ['#a', { port }] } });
    const [path] = planFor(domains, asked).links[0].paths;
    expect(namesOn(path, domains)).toContain(through);
    expect(path.at(-1).out.tag).toSatisfy((tag) => tag >= low && tag <= high);
  });
});
