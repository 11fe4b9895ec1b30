import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import { circuitParts } from '../../formats/manifest/circuit-parts.ts';
import { LOCAL_OPERATOR } from '../../service/caller.ts';
import { Service } from '../../service/service.ts';
import { checkPlan } from '../support/plan-checker.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';

const read = (path) => readFileSync(sharedFile(`corpus/exogeni/${path}`), 'utf8');
const nameOf = (id) => id.split('#')[1];
const byName = (parts) => Object.fromEntries(parts.map((part) => [nameOf(part.id), part]));
const ALWAYS = { start: 0, end: Infinity };
const RANDOM_ID = /http:[^"]+\/vlan\/[0-9a-f-]{36}\/vlan/g;

/** ORCA removes a link between domains by the random ids of its parts. Ours are those of the removed node's link. */
function withOurIds(text, { id, plan }) {
  const random = [...new Set(text.match(RANDOM_ID))];
  const removed = plan.nodes.filter((node) => text.includes(`removeElement rdf:resource="${node.id}"`));
  const links = removed.flatMap(({ interfaces }) => interfaces.map(({ link }) => link));
  const crossing = plan.links.filter((link) => links.includes(link.id) && link.paths[0].length > 1);
  const ours = [...circuitParts({ links: crossing }, { id }).keys()].filter((part) => part.endsWith('/vlan'));
  return text.replace(RANDOM_ID, (theirs) => ours[random.indexOf(theirs) % ours.length]);
}

describeWithShared("ORCA's modify requests", () => {
  let service;
  beforeAll(async () => {
    service = await Service.open({ ads: [sharedFile('corpus/exogeni/ads')] });
  });
  afterEach(async () => {
    for (const { id } of [...service.broker.liveSlices()]) await service.broker.close(id);
    expect(service.broker.claimsDuring(ALWAYS)).toEqual([]);
  });
  afterAll(() => service.close());

  const book = (name, content = read(`requests/${name}`)) => service.slices.book(LOCAL_OPERATOR, { name, content });
  const modify = (slice, name, content = withOurIds(read(`modify/${name}`), slice)) =>
    service.slices.modify(LOCAL_OPERATOR, slice.id, { name, content });

  /** The slice after each step. Each is as valid as a fresh one, and has moved nothing. */
  async function chain(base, ...modifies) {
    const slices = [await book(base)];
    for (const name of modifies) {
      const before = slices.at(-1);
      expect(before.reasons).toEqual([]);
      const after = await modify(before, name);
      expect(after.reasons).toEqual([]);
      expect(checkPlan(service.federation.substrate.domains, after.request, after.plan)).toEqual([]);
      expect(after.plan).not.toEqual(before.plan);
      expectNothingMoved(before.plan, after.plan);
      slices.push(after);
    }
    return slices;
  }

  function expectNothingMoved(before, after) {
    const placesOf = ({ nodes, links }) => [
      ...nodes.map(({ id, domain, pool, charge }) => [id, { domain, pool, charge }]),
      ...nodes.flatMap(({ interfaces }) => interfaces.map((face) => [face.id, face])),
      ...links.map(({ id, tag, paths }) => [id, { tag, paths }]),
    ];
    const now = new Map(placesOf(after));
    for (const [id, place] of placesOf(before)) expect(now.get(id) ?? place, id).toEqual(place);
  }

  const chains = JSON.parse(read('modify.json')).map((entry) => [[entry.base, ...entry.modifies].join(' + '), entry]);
  it.each(chains)('applies %s', async (_, { base, modifies, orcaCounts }) => {
    const nodes = byName((await chain(base, ...modifies)).at(-1).plan.nodes);
    for (const [name, count] of Object.entries(orcaCounts.interfacesPerNode ?? {})) {
      expect(nodes[name].interfaces, name).toHaveLength(count);
    }
  });

  it("gives a group's new members its size, and charges for them", async () => {
    const [before, after] = await chain('122_request.rdf', '122_nodegroups_increase_modify_request.rdf');
    const [{ charge }] = before.plan.nodes;
    expect(after.plan.nodes.map((node) => node.charge)).toEqual(new Array(before.plan.nodes.length + 20).fill(charge));
    const cores = service.broker.claimsDuring(ALWAYS).filter(({ measure }) => measure === 'cores');
    expect(cores.reduce((sum, { amount }) => sum + amount, 0)).toBe(after.plan.nodes.length * charge.cores);
  });

  it.each(['noip', 'autoip'])('gives each member of a %s group one interface of its own', async (kind) => {
    const changes = ['delete_one', 'increase_by_two'].map((change) => `137_nodegroups_${change}_modify_request.rdf`);
    const { nodes } = (await chain(`137_one_nodegroups_of_size_three_${kind}_request.rdf`, ...changes)).at(-1).plan;
    expect(nodes.map(({ interfaces }) => interfaces.length)).toEqual([1, 1, 1, 1]);
    for (const field of kind === 'noip' ? ['id', 'mac'] : ['id', 'mac', 'address']) {
      expect(new Set(nodes.map(({ interfaces: [face] }) => face[field])).size).toBe(4);
    }
  });

  it("removes a link's interface from a node that stays, and leaves the others as they were", async () => {
    const additions = [0, 1, 2, 3].map((n) => `208_modify_add_vlan${n}_with_no_ip.rdf`);
    const changes = ['del', 'readd'].map((change) => `208_modify_${change}_vlan2_with_no_ip.rdf`);
    const slices = await chain('208_create_slice_request.rdf', ...additions, ...changes);
    const [full, cut, again] = slices.slice(-3).map(({ plan }) => plan.nodes[0].interfaces);
    expect(cut).toEqual(full.filter(({ link }) => nameOf(link) !== 'VLAN2'));
    expect([full, cut, again].map((faces) => new Set(faces.map(({ mac }) => mac)).size)).toEqual([4, 3, 4]);
  });

  it('removes a link between domains by its parts, and frees its tags', async () => {
    const base = '146_create_node_with_two_interfaces_interdomain_request.rdf';
    const [before, after] = await chain(base, '146_remove_node_interdomain_modify_request.rdf');
    expect(Object.keys(byName(after.plan.nodes))).toEqual(['Node0', 'Node2']);
    expect(after.plan.links).toHaveLength(before.plan.links.length - 1);
    expect(service.broker.claimsDuring(ALWAYS)).toHaveLength(after.claims.length);
  });

  it('adds links between domains to a live slice', async () => {
    const changes = ['A-B', 'B-A'].map((ends) => `162_interdomain_link_add_broadcast_${ends}_modify_request.rdf`);
    const slices = await chain('162_interdomain_link_add_request.rdf', ...changes);
    const counts = slices.map(({ plan }) => plan.links.filter(({ paths }) => paths[0].length > 1).length);
    expect(counts).toEqual([counts[0], counts[0] + 1, counts[0] + 2]);
  });

  it('keeps the netmask of what it adds, and expands its boot script', async () => {
    const [, linked] = await chain('48_initial_request.rdf', '48_modify_request.rdf');
    const faces = linked.plan.nodes.flatMap(({ interfaces }) => interfaces);
    expect(faces.map(({ address, netmask }) => `${address} ${netmask}`).sort()).toEqual([
      '172.16.0.1 255.255.255.252',
      '172.16.0.2 255.255.255.252',
    ]);
    const [before, { request, plan }] = await chain('112_velocityRequest.rdf', '112_velocityModifyRequest.rdf');
    const added = plan.nodes.find(({ id }) => !before.plan.nodes.some((node) => node.id === id));
    const { scripts } = await expandBootScripts(request, plan);
    expect(scripts.get(added.id)).toContain(`name=${nameOf(added.id)}\n`);
  });

  it('changes nothing when a modification is refused, and books nothing when a request is', async () => {
    const slice = await book('122_request.rdf');
    const held = service.broker.claimsDuring(ALWAYS);
    const name = '122_nodegroups_increase_modify_request.rdf';
    const tooMany = read(`modify/${name}`).replace(/>20</, '>9000<');
    expect((await modify(slice, name, tooMany)).outcome).toBe('infeasible');
    expect((await modify(slice, '146_remove_node_modify_request.rdf')).outcome).toBe('invalid');
    const large = read('requests/122_request.rdf').replace(/(numCE[^>]*>)\d+/, (_, tag) => `${tag}9000`);
    expect((await book('large', large)).outcome).toBe('infeasible');
    expect(await service.broker.get(slice.id)).toEqual(slice);
    expect(service.broker.claimsDuring(ALWAYS)).toEqual(held);
  });
});
