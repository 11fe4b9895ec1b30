import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { byId } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { formatTags, parseTags } from '../../model/tags.ts';
import { kindOf } from '../../reasoner/kind.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { applyModify } from '../../reasoner/modify/apply-modify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { describeWithShared, sharedFile } from '../support/requirements.js';
import { file, folder, knowledgeOf } from './support/documents.js';

const corpus = (path) => sharedFile(`corpus/exogeni/${path}`);
const expected = (name) => JSON.parse(readFileSync(corpus(name), 'utf8'));
const machinesOf = ({ nodes }) =>
  nodes.filter(({ kind }) => kind !== 'volume').reduce((sum, { group }) => sum + (group?.members.length ?? 1), 0);

describeWithShared('the ExoGENI advertisements', () => {
  let documents;
  let knowledge;
  beforeAll(async () => {
    documents = await folder(corpus('ads'));
    knowledge = knowledgeOf(documents);
  });

  it("mean the same when an operator's rule puts each one whole into a store of its own", () => {
    const rules = loadRules();
    const idle = { ...rules[0], bundled: false, subjects: ['advertisement'], query: 'SELECT * { FILTER (false) }' };
    const whole = new KnowledgeBase([...rules, idle]).prepare(documents);
    whole.commit();
    expect(whole.extracted.toSorted(byId)).toEqual(knowledge.domains);
    expect(whole.warnings()).toEqual(knowledge.check());
  });

  it('yield the listed domains and pools', () => {
    const listed = expected('domains.json');
    expect(knowledge.domains.map(({ id }) => id)).toEqual(listed.map(({ iri }) => iri).sort());
    for (const { iri, name, translator, multipoint, pools } of listed) {
      const tags = (allocatable) =>
        pools
          .filter((pool) => pool.type === 'VLAN' && (pool.allocatable ?? true) === allocatable)
          .map((pool) => pool.labels ?? '');
      const capacityOf = ({ type, size, cores, memoryMB, diskGB, storageGB }) => {
        if (type === 'LUN') return { units: size, disk: storageGB };
        return type === 'VM' && cores ? { cores, memory: memoryMB, disk: diskGB } : { units: size };
      };
      const domain = knowledge.domains.find(({ id }) => id === iri);
      expect({
        name: domain.name,
        translator: domain.translates,
        multipoint: domain.multipoint,
        tags: [formatTags(domain.localTags), formatTags(domain.sharedTags)],
        pools: Object.fromEntries(domain.pools.map(({ types, capacity }) => [localName(types[0]), capacity])),
      }).toEqual({
        name,
        translator,
        multipoint,
        tags: [true, false].map((allocatable) => formatTags(parseTags(tags(allocatable).join()))),
        pools: Object.fromEntries(
          pools.filter(({ type }) => /VM|BareMetal|LUN/.test(type)).map((pool) => [pool.type, capacityOf(pool)]),
        ),
      });
    }
  });

  it('mean the same published one by one, backwards', () => {
    const gradual = knowledgeOf([]);
    for (const [name, description] of documents.toReversed())
      expect(gradual.publish(name, description).reasons).toEqual([]);
    expect(gradual.domains).toEqual(knowledge.domains);
  });

  it('join the three files of ben, and follow a border on fibre to its tags', () => {
    const ben = knowledge.domains.find(({ name }) => name === 'ben');
    expect(knowledge.documentsOf(ben.id)).toEqual(['ben.rdf', 'ben-6509.rdf', 'ben-dtn.rdf']);
    const port = ben.ports.find(({ id }) => id.endsWith('Renci/Cisco/6509/TenGigabitEthernet/3/2/fiber'));
    expect(port).toMatchObject({ tags: [3800, 3899], bandwidth: 1e10 });
  });

  it('keep a border that has no device', () => {
    const { ports } = knowledge.domains.find(({ name }) => name === 'tamuNet');
    expect(ports.map(({ id }) => localName(id))).toContain('tamuNet/IBM/G8264/TenGigabitEthernet/ExoGeni/2/ethernet');
  });

  it('have the known faults', () => {
    const domainsWith = (code) =>
      knowledge.check().flatMap((found) => (found.code === code ? found.element.split(/[/#]/)[4] : []));
    expect(new Set(domainsWith('no-common-tag'))).toEqual(new Set(['ncsu2Net.rdf', 'nlr.rdf']));
    expect(domainsWith('pool-size')).toEqual(expect.arrayContaining(['ion.rdf', 'ncsuNet.rdf', 'learn.rdf']));
    expect(domainsWith('one-sided-link')).toContain('dukeNet.rdf');
  });

  it('take every stray file but the rival of ion', async () => {
    const refused = (await folder(corpus('stray-ads'))).flatMap(([name, description]) =>
      knowledge.prepare([[name, description]]).reasons.map(({ code }) => `${name} ${code}`),
    );
    expect(refused).toEqual(['al2s.rdf duplicate-domain']);
  });
});

describeWithShared('the ExoGENI requests', () => {
  it.each(expected('requests.json'))('$file is read as $expect', async ({ file: name, expect: outcome, machines }) => {
    const result = readRequest(await file(corpus(`requests/${name}`)));
    expect(result.outcome).toBe(outcome === 'invalid' ? 'invalid' : 'valid');
    if (machines !== undefined) expect(machinesOf(result.request)).toBe(machines);
  });

  it.each([
    ['manifest-node-intra.rdf', 2],
    ['manifest-node-sharedvlan.rdf', 3],
    ['mp-modify-manifest.rdf', 3],
  ])('%s is read as its request', async (name, count) => {
    const manifest = await file(corpus(`manifests/${name}`));
    const { request } = readRequest(manifest);
    expect(kindOf(manifest.graph)).toBe('manifest');
    expect([request.nodes.length, ...request.links.map(({ ends }) => ends.length)]).toEqual([count, count]);
  });

  it.each(expected('modify.json'))('$base takes $modifies', async ({ base, modifies, orcaCounts }) => {
    let { graph, request } = readRequest(await file(corpus(`requests/${base}`)));
    for (const name of modifies) {
      const modify = await file(corpus(`modify/${name}`));
      const removed = modify.graph
        .filter(({ predicate }) => predicate.id.endsWith('#removeElement'))
        .map(({ object }) => object.id);
      // ORCA's ids for the parts of a circuit are random, so each stands for a link of a node that goes with it.
      const link = request.links.find(
        ({ id, ends }) => !removed.includes(id) && ends.some(({ element }) => removed.includes(element)),
      );
      const parts = new Map(
        removed.filter((id) => !id.includes(request.id.split('#')[0]) && /\.rdf#/.test(id)).map((id) => [id, link.id]),
      );
      const applied = applyModify(graph, modify, parts);
      expect(applied.reasons).toBeUndefined();
      const before = request;
      const result = readRequest({ name, graph: applied.graph });
      expect(result.reasons).toBeUndefined();
      ({ graph, request } = result);
      expect(request).not.toEqual(before);
    }
    for (const [node, count] of Object.entries(orcaCounts.interfacesPerNode ?? {})) {
      expect(
        request.links.flatMap(({ ends }) => ends).filter(({ element }) => localName(element) === node),
      ).toHaveLength(count);
    }
  });
});
