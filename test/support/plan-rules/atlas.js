import { listTags } from './tags.js';

const setOf = (port) => (port.fixedTag === undefined ? port.tags : [port.fixedTag, port.fixedTag]);
const plain = (name) => name.toLowerCase().replace(/\+authority\+(am|cm)$/, '');
const isNamed = (thing, name) => [thing.id, thing.name ?? '', ...thing.aliases].some((n) => plain(n) === plain(name));

/** The switch with that id, or else the one that holds the domain's pools. A domain that lists none is its own. */
export function switchOf(domain, device) {
  const { switches = [domain] } = domain;
  return switches.find(({ id }) => id === device) ?? switches.find(({ pools }) => pools.length > 0) ?? switches[0];
}

/** A path switch by switch. */
export const bySwitch = (path) =>
  path.some(({ inside }) => inside)
    ? path.flatMap((hop) => hop.inside?.map((part) => ({ domain: hop.domain, ...part })) ?? hop)
    : path;

/** Tells domains and ports by id, and by the other names that requests use. */
export class Atlas {
  constructor(domains) {
    this.all = domains;
    this.domains = new Map(domains.map((domain) => [domain.id, domain]));
    this.ports = new Map(
      domains.flatMap((domain) =>
        domain.ports.map((port) => [port.id, { domain, at: switchOf(domain, port.device), ...port }]),
      ),
    );
    this.pools = new Map(domains.flatMap((domain) => domain.pools.map((pool) => [pool.id, { domain, ...pool }])));
  }

  domainNamed(name) {
    const short = /#([^/]+)\/Domain|IDN\+([^+]+)\+authority|^selvedge:\/(?:request#)?(.+)/
      .exec(name)
      ?.slice(1)
      .join('');
    return (
      this.domains.get(name) ??
      this.all.find((domain) => isNamed(domain, name)) ??
      this.all.find((domain) => short && isNamed(domain, short))
    );
  }

  portNamed(name) {
    return this.ports.get(name) ?? [...this.ports.values()].find((port) => isNamed(port, name));
  }

  isWire(a, b) {
    const names = (from, to) => from.linkTo.some((id) => id === to.id || (id.startsWith('urn:') && isNamed(to, id)));
    return a.at !== b.at && names(a, b) && names(b, a);
  }

  binds(port) {
    return setOf(port) !== undefined && (!port.at.translates || port.bindsWire || port.fixedTag !== undefined);
  }

  /** The port sets that a stretch's tag must be in. A tag asked for at a stitch port binds too. */
  setsOn(ports, isPinned) {
    const binding = ports.filter((port) => this.binds(port));
    return (binding.length > 0 || isPinned ? binding : ports).map(setOf).filter(Boolean);
  }

  /** How many circuits a translator's inner pool lets a port carry. */
  circuitLimit(port) {
    const pooled = setOf(port) && !this.binds(port) ? listTags(setOf(port)).length : Infinity;
    return Math.min(pooled, port.untagged ? 1 : Infinity) - (port.usedCircuits ?? 0);
  }

  /** What a path's wires add up to. Its latency is in microseconds, and infinite if that of a wire is unknown. */
  figuresOf(path) {
    const figures = { unmetered: 0, metric: 0, latency: 0 };
    const hops = bySwitch(path);
    for (const [index, hop] of hops.slice(1).entries()) {
      const [a, b] = [hops[index].out, hop.in].map(({ port }) => this.ports.get(port));
      const metric = Math.max(a.metric ?? 0, b.metric ?? 0);
      if (metric > 0 || a.domain === b.domain) figures.metric += metric || 1;
      else figures.unmetered++;
      figures.latency +=
        (a.latency ?? b.latency) === undefined ? Infinity : Math.round(1000 * Math.max(a.latency ?? 0, b.latency ?? 0));
    }
    return figures;
  }

  /** Whether a path passes the domains and ports in this order. A domain is passed at any of its ports. */
  passesInOrder(path, names) {
    if (names.length === 0) return true;
    const moments = path.flatMap((hop) => {
      const ports = bySwitch([hop]).flatMap((part) => [part.in?.port, part.out?.port]);
      return ports.map((port) => [hop.domain, port]);
    });
    let now = 0;
    for (const { id } of names.map((name) => this.domainNamed(name) ?? this.portNamed(name))) {
      while (now < moments.length && !moments[now].includes(id)) now++;
    }
    return now < moments.length;
  }

  /** Each stretch of a path, as its `{ port, tag }` ends and its domains. */
  stretchesOf(path) {
    const stretches = [{ ends: [], domains: [] }];
    for (const hop of bySwitch(path)) {
      const domain = this.domains.get(hop.domain);
      if (!stretches.at(-1).domains.includes(domain)) stretches.at(-1).domains.push(domain);
      if (hop.in) stretches.at(-1).ends.push(hop.in);
      if (hop.in && hop.out && this.ports.get(hop.in.port).at.translates)
        stretches.push({ ends: [], domains: [domain] });
      if (hop.out) stretches.at(-1).ends.push(hop.out);
    }
    return stretches;
  }
}
