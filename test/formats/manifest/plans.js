import fc from 'fast-check';
import { GraphBuilder } from '../../../ontology/graph-builder.ts';
import { term } from '../../../ontology/terms.ts';

export const at = (name) => `http://example.org/slice#${name}`;
export const domain = (name) => `http://example.org/${name}.ttl#${name}/Domain`;
export const port = (name, number) => `http://example.org/${name}.ttl#port${number}`;

export const placed = (name, fields = {}) => ({
  id: at(name),
  kind: 'vm',
  domain: domain('east'),
  pool: 'http://example.org/east.ttl#vms',
  charge: { cores: 1 },
  interfaces: [],
  ...fields,
});

export const planOf = (fields) => ({
  outcome: 'embedded',
  nodes: [],
  links: [],
  workflow: { steps: [] },
  warnings: [],
  ...fields,
});

/** A request that `plan` answers, as data and as a graph. `scripts` is keyed by local name. */
export function requestFor(plan, scripts = {}) {
  const elements = new Map(plan.nodes.map((node) => [node.group ?? node.id, node]));
  const nodes = [...elements].map(([id, { kind, group }]) => ({
    id,
    kind,
    dependsOn: [],
    ...(group && { group: { members: [] } }),
    bootScript: scripts[id.split('#')[1]],
  }));
  const links = plan.links.map(({ id, bandwidth }) => ({ id, bandwidth, ends: [], constraints: {} }));
  const request = { id: at('slice'), nodes, links, stitchPorts: [], affinities: [], term: {}, openflow: false };
  const graph = new GraphBuilder();
  const ids = [...nodes, ...links].map(({ id }) => id);
  graph.describe(request.id, { 'rdf:type': term('request:Reservation'), 'collections:element': ids });
  for (const { id } of links) graph.describe(id, { 'rdf:type': term('topology:NetworkConnection') });
  return { request, graph: graph.quads };
}

const sparse = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const few = (item, maxLength = 3) => fc.array(item, { maxLength });

export const awkwardText = fc
  .array(fc.constantFrom(...'a Z 0 " \' \\ & < > # $ { } é 漢 😀 ]]> &amp; \\n'.split(' '), ' ', '\n', '\r', '\t'), {
    maxLength: 6,
  })
  .map((parts) => parts.join(''));
const name = fc.constantFrom('a', 'Node+1', 'x%2Fy', 'é', 'a//b', 'manifest', 'q&r', 'vm');
const tag = fc.integer({ min: 1, max: 4094 });
const amount = fc.oneof(fc.nat(), fc.constantFrom(0.5, 1e11, 1e21));
const someDomain = fc.oneof(name.map(domain), fc.constantFrom('urn:example:d', 'urn:example:d/vlan'));
const somePort = fc.tuple(name, fc.nat(3)).map(([owner, number]) => port(owner, number));
const side = fc.option(sparse({ port: somePort, tag }, {}));
const path = fc.array(sparse({ domain: someDomain, in: side, out: side }, {}), { minLength: 1, maxLength: 12 });
const ports = fc.uniqueArray(somePort, { maxLength: 3 }).map((list) => list.sort());

const link = sparse(
  { id: name, bandwidth: amount, paths: few(path) },
  { tag, prebuilt: fc.constant(true), backup: path },
);
const end = sparse({ link: fc.nat(), mac: fc.constant('02:00:00:00:00:01') }, { address: fc.ipV4() }).map((value) =>
  value.address?.endsWith('0') ? { ...value, netmask: '255.255.0.0' } : value,
);
const node = sparse(
  {
    id: name,
    kind: fc.constantFrom('vm', 'bare-metal', 'volume'),
    domain: someDomain,
    pool: somePort,
    charge: sparse({}, { units: amount, cores: amount, memory: amount, disk: amount }),
    interfaces: few(end),
  },
  { group: name.map((text) => at(`group-${text}`)) },
);
const step = sparse(
  {
    id: awkwardText,
    kind: fc.constantFrom('node', 'circuit'),
    element: name.map(at),
    domain: someDomain,
    after: few(fc.nat()),
    produces: few(sparse({ label: awkwardText, ports, planned: tag, allowed: fc.constant('1-9,20') }, {})),
    consumes: few(sparse({ label: awkwardText, link: name.map(at), ports }, { planned: tag })),
  },
  {},
);
const warning = sparse(
  { code: fc.constant('some-code'), message: awkwardText, element: awkwardText },
  {
    needed: fc.oneof(amount, fc.constant('100')),
    retryable: fc.boolean(),
    line: fc.nat(),
    suggestion: sparse({ message: awkwardText, element: name.map(at) }, { count: fc.nat() }),
  },
);

export const workflows = few(step, 12).map((drafts) => {
  const ids = drafts.map(({ id }, index) => `${id}@${index}`);
  const earlier = (picks, index) => [...new Set(index === 0 ? [] : picks.map((pick) => ids[pick % index]))].sort();
  return {
    steps: drafts.map((draft, index) => ({ ...draft, id: ids[index], after: earlier(draft.after, index) })).reverse(),
  };
});

/** Anything that the `Plan` type allows, whether or not an embedder would choose it. */
export const plans = fc
  .tuple(few(node, 12), few(link), workflows, few(warning))
  .map(([drafts, linkDrafts, workflow, warnings]) => {
    const links = linkDrafts.map((draft, index) => ({ ...draft, id: at(`${draft.id}-link${index}`) }));
    const nodes = drafts.map((draft, index) => {
      const id = draft.group ? `${draft.group}/${index}` : at(index === 0 ? draft.id : `${draft.id}-${index}`);
      const interfaces = (links.length === 0 ? [] : draft.interfaces).map((stated, number) => ({
        ...stated,
        id: `${id}-if${9 - number}`,
        link: links[stated.link % links.length].id,
      }));
      return { ...draft, id, interfaces };
    });
    return planOf({ nodes, links, workflow, warnings });
  });
