// Domains and requests as plain data, for tests that have no need of RDF.

/** Takes a tag, or text such as `1,2,10-19` in rising order. It imports nothing, so that benchmarks can use it. */
function tagsOf(tags) {
  if (tags === undefined || Array.isArray(tags)) return tags;
  const set = [];
  for (const [, low, high = low] of `${tags}`.matchAll(/(\d+)(?:-(\d+))?/g)) {
    if (set.at(-1) === low - 1) set[set.length - 1] = +high;
    else set.push(+low, +high);
  }
  return set;
}

/**
 * `domains` maps a name to `{ cores, machines, hosts, servers, translates, picks, multipoint, local, shared, edges }`. Each wire is
 * `[a, b, { bandwidth, tags, aTags, bTags, binds }]`. The nth port of domain `a` is `urn:a#pn`; edge ports come first.
 * A wire or an edge may also have `metric`, `latency`, `risks` and `untagged`. A domain with `switches: { s: { translates } }`
 * has its pools on the first of them; its wires then end at `a.s`, and its edges say `at: 's'`.
 */
export function federation(domains, wires = []) {
  const built = new Map(
    Object.entries(domains).map(([name, spec]) => [name, withSwitches(domainOf(name, spec), spec.switches)]),
  );
  const addPort = (place, { bandwidth, tags, binds = false, at, metric, latency, risks, untagged }) => {
    const [name, device = at] = place.split('.');
    const { ports } = built.get(name);
    const port = {
      id: `urn:${name}#p${ports.length}`,
      aliases: [],
      linkTo: [],
      bindsWire: binds,
      openflow: false,
      pools: [],
    };
    const facts = { metric, latency, risks, untagged, device: device && `urn:${name}.${device}` };
    for (const [key, value] of Object.entries(facts)) if (value !== undefined) port[key] = value;
    ports.push(Object.assign(port, { bandwidth, tags: tagsOf(tags) }));
    return port;
  };
  for (const [name, { edges = [] }] of Object.entries(domains)) for (const edge of edges) addPort(name, edge);
  for (const [a, b, wire = {}] of wires) {
    const near = addPort(a, { ...wire, tags: wire.aTags ?? wire.tags });
    const far = addPort(b, { ...wire, tags: wire.bTags ?? wire.tags });
    near.linkTo.push(far.id);
    if (!wire.oneSided) far.linkTo.push(near.id);
  }
  return [...built.values()];
}

/** A host is `{ cores, memory, type, components }`. The nth of site `a` is `urn:a#hn`. */
function hostedPool(name, kind, specs) {
  const hosts = specs.map(({ type, components, ...size }, n) => ({
    id: `urn:${name}#${kind === 'vm' ? 'h' : 'm'}${n}`,
    ...(kind === 'vm' ? { capacity: size } : { capacity: { units: 1 }, unit: size }),
    ...(type && { hardwareTypes: [type] }),
    ...(components && { components }),
  }));
  const limited = Object.keys(hosts[0].capacity).filter((measure) => hosts.every((host) => measure in host.capacity));
  const totals = limited.map((measure) => [measure, hosts.reduce((sum, { capacity }) => sum + capacity[measure], 0)]);
  return { id: `urn:${name}#${kind}-hosts`, kind, types: [], capacity: Object.fromEntries(totals), hosts };
}

function withSwitches(domain, specs) {
  if (!specs) return domain;
  const switches = Object.entries(specs).map(([name, { translates }], index) => ({
    id: `${domain.id}.${name}`,
    translates: Boolean(translates),
    pools: index === 0 ? domain.pools.map(({ id }) => id) : [],
  }));
  return { ...domain, switches, translates: switches.some(({ translates }) => translates) };
}

function domainOf(
  name,
  { hosts, servers, cores, machines, volumes, translates, picks, multipoint, produces, local, shared },
) {
  const pool = (kind, capacity) => ({ id: `urn:${name}#${kind}`, kind, types: [], capacity, unit: { cores: 1 } });
  return {
    id: `urn:${name}`,
    name,
    aliases: [],
    translates: Boolean(translates),
    producesLabels: produces ?? !(cores || hosts),
    acceptsLabels: !picks,
    multipoint: Boolean(multipoint),
    pools: [
      hosts && hostedPool(name, 'vm', hosts),
      servers && hostedPool(name, 'bare-metal', servers),
      cores && pool('vm', { cores }),
      machines && pool('bare-metal', { units: machines }),
      volumes && pool('volume', { units: volumes }),
    ].filter(Boolean),
    localTags: tagsOf(local ?? (cores || hosts || servers ? '2000-3999' : '')),
    sharedTags: tagsOf(shared ?? ''),
    ports: [],
  };
}

export const idOf = (name) => `urn:request#${name}`;

/**
 * `nodes` maps a name to `{ in, cores, count, splittable, kind, after }`, or to `{ port, tags }` for a stitch port.
 * Each link is `[ends, { id, bandwidth, shared, addresses, sends, ...constraints }]`, and is called `linkN` by default.
 */
export function request(nodes, links = [], { together, apart, oneHost, hostEach, ...rest } = {}) {
  const entries = Object.entries(nodes);
  const affinity = (kind, names, by) =>
    names ? [{ id: idOf(by ? `${kind}-by-host` : kind), kind, ...(by && { by }), nodes: names.map(idOf) }] : [];
  return {
    id: idOf('slice'),
    nodes: entries.filter(([, spec]) => !spec.port).map(([name, spec]) => nodeOf(name, spec)),
    stitchPorts: entries
      .filter(([, spec]) => spec.port)
      .map(([name, { port, tags }]) => ({ id: idOf(name), port, tags: tagsOf(tags) })),
    links: links.map(
      ([ends, { id, bandwidth = 0, shared, addresses = [], sends = [], tags, ...constraints } = {}], index) => ({
        id: idOf(id ?? `link${index}`),
        ends: ends.map((name, end) => ({
          interface: idOf(`${id ?? `link${index}`}-${name}`),
          element: idOf(name),
          ...(sends[end] !== undefined && { sends: sends[end] }),
          ...(addresses[end] && { address: addresses[end], netmask: '255.255.0.0' }),
        })),
        bandwidth,
        sharedTag: shared,
        constraints: { ...constraints, tags: tagsOf(tags) },
      }),
    ),
    affinities: [
      ...affinity('together', together),
      ...affinity('apart', apart),
      ...affinity('together', oneHost, 'host'),
      ...affinity('apart', hostEach, 'host'),
    ],
    term: {},
    openflow: false,
    ...rest,
  };
}

function nodeOf(
  name,
  {
    in: site,
    cores = 1,
    count,
    members,
    splittable,
    kind = 'vm',
    after = [],
    avoid,
    memory,
    host,
    hardwareType,
    components,
  },
) {
  const numbers = members ?? (count && Array.from({ length: count }, (_, n) => n));
  return {
    id: idOf(name),
    kind,
    size: { cores, ...(memory && { memory }) },
    ...(host && { host }),
    ...(hardwareType && { hardwareType }),
    ...(components && { components }),
    domain: site && `urn:${site}`,
    avoid,
    group: numbers && { members: numbers, splittable },
    dependsOn: after.map(idOf),
  };
}

/** A path as `a 10 b 20 c`. */
export const sketchOf = (path) => path.flatMap(({ domain, out }) => [domain.slice(4), out?.tag ?? []].flat()).join(' ');
