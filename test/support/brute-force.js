// Tries every placement, every path and every tag. Only for tiny cases, whose tags are all among SMALL_TAGS.
import { Atlas } from './plan-rules/atlas.js';
import { listTags } from './plan-rules/tags.js';

/** A stretch that allows any tag is given these, which is enough when there are few links. */
const SMALL_TAGS = listTags([1, 12]);

/** Every simple path between two domains, as the ports that it uses in order. */
function* pathsBetween(atlas, from, to, visited = [from], ports = []) {
  if (from === to) return yield { domains: visited, ports };
  for (const exit of from.ports.map(({ id }) => atlas.ports.get(id))) {
    for (const entry of exit.linkTo.map((id) => atlas.ports.get(id))) {
      if (!entry || !atlas.isWire(exit, entry) || visited.includes(entry.domain) || ports.includes(exit)) continue;
      yield* pathsBetween(atlas, entry.domain, to, [...visited, entry.domain], [...ports, exit, entry]);
    }
  }
}

const scopeOf = (port) => (port.domain.translates ? port.id : port.domain.id);

/** The paths that keep every rule on their own, each with its stretches' tags and scopes. */
export function candidatePaths(atlas, from, to, { constraints }, isBackup = false) {
  const asked = (tags) => tags.filter((tag) => !constraints.tags || listTags(constraints.tags).includes(tag));
  const candidates = [];
  for (const { domains, ports: inner } of pathsBetween(atlas, from.domain, to.domain)) {
    const all = [from.port, ...inner, to.port];
    const ports = all.filter(Boolean);
    const names = [...domains, ...ports].map(({ id }) => id);
    if (new Set(ports).size < ports.length || domains.length > (constraints.maxHops ?? 99)) continue;
    if (constraints.avoid?.some((id) => names.includes(id))) continue;
    if (!isBackup && constraints.via?.some((id) => !names.includes(id))) continue;
    const end = (port) => (port ? { port: port.id } : null);
    const hops = domains.map(({ id }, hop) => ({ domain: id, in: end(all[2 * hop]), out: end(all[2 * hop + 1]) }));
    const stretches = atlas.stretchesOf(hops).map(({ ends, domains }) => {
      if (ends.length === 0) return { tags: asked(listTags(from.domain.localTags)), scopes: [from.domain.id] };
      const on = ends.map(({ port }) => atlas.ports.get(port));
      const pins = [from, to].filter(({ port, tags }) => tags && on.includes(port)).map(({ tags }) => listTags(tags));
      const sets = [...atlas.setsOn(on, pins.length > 0).map(listTags), ...pins];
      const tags = SMALL_TAGS.filter((tag) => sets.every((set) => set.includes(tag)));
      const hasTwoPickers = domains.filter(({ acceptsLabels }) => !acceptsLabels).length > 1;
      return { tags: hasTwoPickers ? [] : asked(tags), scopes: [...new Set(on.map(scopeOf))] };
    });
    if (stretches.every(({ tags }) => tags.length > 0)) candidates.push({ domains, ports, stretches });
  }
  return candidates;
}

function* product(lists, chosen = []) {
  if (chosen.length === lists.length) return yield chosen;
  for (const item of lists[chosen.length]) yield* product(lists, [...chosen, item]);
}

function areDisjoint(a, b, kind) {
  const inner = ({ ports, domains }) => [...ports, ...(kind === 'domains' ? domains.slice(1, -1) : [])];
  return !inner(a).some((part) => inner(b).includes(part));
}

/** Each way to lay a link out, as a list of paths. */
function layoutsOf(atlas, link, terminals) {
  if (terminals.length > 2) {
    if (link.constraints.backup) return [];
    return atlas.all
      .filter(({ multipoint }) => multipoint)
      .flatMap((domain) => {
        const branches = terminals.filter((end) => end.port || end.domain !== domain);
        return [...product(branches.map((end) => candidatePaths(atlas, { domain }, end, link)))];
      });
  }
  const [from, to = { domain: from.domain }] = terminals;
  const paths = candidatePaths(atlas, from, to, link);
  if (!link.constraints.backup || from.domain === to.domain) return paths.map((path) => [path]);
  const pairs = [...product([paths, candidatePaths(atlas, from, to, link, true)])];
  return pairs.filter(([main, backup]) => areDisjoint(main, backup, link.constraints.backup));
}

function hasTags(stretches, taken) {
  const [stretch, ...rest] = stretches;
  if (!stretch) return true;
  const vacant = stretch.tags.filter((tag) => stretch.scopes.every((scope) => !taken.includes(`${scope} ${tag}`)));
  const isAlone = rest.every(({ scopes }) => !scopes.some((scope) => stretch.scopes.includes(scope)));
  return (isAlone ? vacant.slice(0, 1) : vacant).some((tag) =>
    hasTags(rest, [...taken, ...stretch.scopes.map((scope) => `${scope} ${tag}`)]),
  );
}

function fitTogether(atlas, circuits) {
  const ports = new Set(circuits.flatMap(({ ports }) => ports));
  for (const port of ports) {
    const through = circuits.filter(({ ports }) => ports.includes(port));
    if (through.length > atlas.circuitLimit(port)) return false;
    if (through.reduce((sum, { bandwidth }) => sum + bandwidth, 0) > (port.bandwidth ?? Number.POSITIVE_INFINITY))
      return false;
  }
  return hasTags(
    circuits.flatMap(({ stretches }) => stretches).sort((a, b) => a.tags.length - b.tags.length),
    [],
  );
}

function canRoute(atlas, options, patience, circuits = []) {
  const [layouts, ...rest] = options;
  const works = (all) => patience.left-- > 0 && fitTogether(atlas, all) && canRoute(atlas, rest, patience, all);
  return !layouts || layouts.some((paths) => works([...circuits, ...paths]));
}

function* placements(atlas, request) {
  const machines = request.nodes.flatMap((node) => (node.group?.members ?? [0]).map(() => node));
  const sites = machines.map((node) =>
    atlas.all.filter(({ id, pools }) => pools.length > 0 && id === (node.domain ?? id)),
  );
  for (const chosen of product(sites)) {
    const sitesOf = (id) => chosen.filter((_, index) => machines[index].id === id);
    const cores = (site) =>
      machines.reduce((sum, { size }, index) => sum + (chosen[index] === site ? size.cores : 0), 0);
    const keeps = ({ kind, nodes }) =>
      new Set(nodes.flatMap(sitesOf)).size === (kind === 'apart' ? nodes.flatMap(sitesOf).length : 1);
    const isWhole = ({ id, group }) => group?.splittable !== false || new Set(sitesOf(id)).size === 1;
    if (
      chosen.every((site) => cores(site) <= site.pools[0].capacity.cores) &&
      request.affinities.every(keeps) &&
      request.nodes.every(isWhole)
    )
      yield sitesOf;
  }
}

function optionsFor(atlas, request, sitesOf) {
  return request.links.map((link) => {
    const sites = new Set(link.ends.flatMap(({ element }) => sitesOf(element)));
    const stitches = request.stitchPorts
      .filter(({ id }) => link.ends.some(({ element }) => element === id))
      .map(({ port, tags }) => ({ port: atlas.ports.get(port), domain: atlas.ports.get(port).domain, tags }));
    const layouts = layoutsOf(atlas, link, [...stitches, ...[...sites].map((domain) => ({ domain }))]);
    return layouts.map((paths) => paths.map((path) => ({ ...path, bandwidth: link.bandwidth })));
  });
}

/** Undefined for the rare case that is too large to try in full. */
export function canEmbed(domains, request) {
  const atlas = new Atlas(domains);
  const patience = { left: 5000 };
  for (const sitesOf of placements(atlas, request)) {
    const options = optionsFor(atlas, request, sitesOf).sort((a, b) => a.length - b.length);
    if (canRoute(atlas, options, patience)) return true;
    if (patience.left < 0) return undefined;
  }
  return false;
}

/** The fewest domains on a path for the one link of a bound request; undefined if there is none. */
export function shortestLength(domains, request) {
  const atlas = new Atlas(domains);
  const [sitesOf] = placements(atlas, request);
  const [layouts] = sitesOf ? optionsFor(atlas, request, sitesOf) : [[]];
  const lengths = layouts.filter((paths) => fitTogether(atlas, paths)).map(([path]) => path.domains.length);
  return lengths.length > 0 ? Math.min(...lengths) : undefined;
}
