import { listTags } from './tags.js';

const setOf = (port) => (port.fixedTag === undefined ? port.tags : [port.fixedTag, port.fixedTag]);
const plain = (name) => name.toLowerCase().replace(/\+authority\+(am|cm)$/, '');
const isNamed = (thing, name) => [thing.id, thing.name ?? '', ...thing.aliases].some((n) => plain(n) === plain(name));

/** Tells domains and ports by id, and by the other names that requests use. */
export class Atlas {
  constructor(domains) {
    this.all = domains;
    this.domains = new Map(domains.map((domain) => [domain.id, domain]));
    this.ports = new Map(domains.flatMap((domain) => domain.ports.map((port) => [port.id, { ...port, domain }])));
    this.pools = new Map(domains.flatMap((domain) => domain.pools.map((pool) => [pool.id, { ...pool, domain }])));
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
    return a.domain !== b.domain && names(a, b) && names(b, a);
  }

  binds(port) {
    return setOf(port) !== undefined && (!port.domain.translates || port.bindsWire || port.fixedTag !== undefined);
  }

  /** The port sets that a stretch's tag must be in. A tag asked for at a stitch port binds too. */
  setsOn(ports, isPinned) {
    const binding = ports.filter((port) => this.binds(port));
    return (binding.length > 0 || isPinned ? binding : ports).map(setOf).filter(Boolean);
  }

  /** How many circuits a translator's inner pool lets a port carry. */
  circuitLimit(port) {
    return setOf(port) && !this.binds(port)
      ? listTags(setOf(port)).length - (port.usedCircuits ?? 0)
      : Number.POSITIVE_INFINITY;
  }

  /** Each stretch of a path, as its `{ port, tag }` ends and its domains. */
  stretchesOf(path) {
    const stretches = [{ ends: [], domains: [] }];
    for (const hop of path) {
      const domain = this.domains.get(hop.domain);
      stretches.at(-1).domains.push(domain);
      if (hop.in) stretches.at(-1).ends.push(hop.in);
      if (hop.in && hop.out && domain.translates) stretches.push({ ends: [], domains: [domain] });
      if (hop.out) stretches.at(-1).ends.push(hop.out);
    }
    return stretches;
  }
}
