// Tries every placement, every path and every tag. Only for tiny cases, whose tags are all among SMALL_TAGS.
import { Atlas, switchOf } from './plan-rules/atlas.js';
import { partsOf } from './plan-rules/paths.js';
import { hasTag, listTags } from './plan-rules/tags.js';
import { widthOf } from './plan-rules/trees.js';

/** A stretch that allows any tag is given these, which is enough when there are few links. */
const SMALL_TAGS = listTags([1, 12]);

/** What a wire with no metric costs: more than all the metrics of a tiny case. */
export const UNMETERED = 1e6;

/** Every path between two switches with no switch or domain twice, as the switches and the ports that it uses in order. */
function* pathsBetween(atlas, from, to, visited = [from], ports = []) {
  if (from.at === to.at) return yield { places: visited, ports };
  for (const exit of from.domain.ports.map(({ id }) => atlas.ports.get(id))) {
    for (const entry of exit.at === from.at ? exit.linkTo.map((id) => atlas.ports.get(id)) : []) {
      if (!entry || !atlas.isWire(exit, entry) || ports.includes(exit)) continue;
      const isBack = ({ at, domain }) => at === entry.at || (domain === entry.domain && domain !== from.domain);
      if (!visited.some(isBack)) yield* pathsBetween(atlas, entry, to, [...visited, entry], [...ports, exit, entry]);
    }
  }
}

const scopeOf = (port) => (port.at.translates ? port.id : port.at.id);
const placeOf = ({ domain, port, at }) => ({ domain, at: at ?? port?.at ?? switchOf(domain) });

/** The paths that keep every rule on their own, each with its stretches' tags and scopes. */
export function candidatePaths(atlas, from, to, { constraints }, isBackup = false) {
  const asked = (tags) => tags.filter((tag) => !constraints.tags || hasTag(constraints.tags, tag));
  const candidates = [];
  for (const { places, ports: inner } of pathsBetween(atlas, placeOf(from), placeOf(to))) {
    const domains = [...new Set(places.map(({ domain }) => domain))];
    const all = [from.port, ...inner, to.port];
    const ports = all.filter(Boolean);
    const names = [...domains, ...ports].map(({ id }) => id);
    const joinsTwoTags = inner.length === 0 && places[0].at.translates;
    if ((new Set(ports).size < ports.length && !joinsTwoTags) || domains.length > (constraints.maxHops ?? 99)) continue;
    if (constraints.avoid?.some((id) => names.includes(id))) continue;
    if (!isBackup && constraints.via?.some((id) => !names.includes(id))) continue;
    const end = (port) => (port ? { port: port.id } : null);
    const hops = places.map(({ domain }, hop) => ({
      domain: domain.id,
      in: end(all[2 * hop]),
      out: end(all[2 * hop + 1]),
    }));
    if (!isBackup && !atlas.passesInOrder(hops, constraints.route ?? [])) continue;
    const { unmetered, metric, latency } = atlas.figuresOf(hops);
    if (
      latency > Math.round(1000 * (constraints.maxLatency ?? Infinity)) ||
      (constraints.minimize && latency === Infinity)
    )
      continue;
    const cost = constraints.minimize ? latency : unmetered * UNMETERED + metric;
    const leaving = all.flatMap((port, position) => (port ? position % 2 === 1 : []));
    const stretches = atlas.stretchesOf(hops).map(({ ends, domains }) => {
      if (ends.length === 0) return { tags: asked(listTags(from.domain.localTags)), scopes: [places[0].at.id] };
      const on = ends.map(({ port }) => atlas.ports.get(port));
      const outer = [hops[0].in, hops.at(-1).out];
      const pins = [from, to].filter(({ tags }, side) => tags && ends.includes(outer[side])).map(({ tags }) => tags);
      const sets = [...atlas.setsOn(on, pins.length > 0), ...pins];
      const tags = SMALL_TAGS.filter((tag) => sets.every((set) => hasTag(set, tag)));
      const pickers = domains.filter(({ acceptsLabels }) => !acceptsLabels);
      return { tags: pickers.length > 1 ? [] : asked(tags), scopes: [...new Set(on.map(scopeOf))], pickers, on };
    });
    if (stretches.every(({ tags }) => tags.length > 0))
      candidates.push({ from, to, hops, places, domains, ports, leaving, stretches, cost, latency });
  }
  return candidates;
}

function* product(lists, chosen = []) {
  if (chosen.length === lists.length) return yield chosen;
  for (const item of lists[chosen.length]) yield* product(lists, [...chosen, item]);
}

function areDisjoint(atlas, a, b, kind, commonEnds) {
  const [ours, theirs] = [a, b].map((paths) =>
    partsOf(
      atlas,
      paths.map(({ hops }) => hops),
      kind,
    ),
  );
  return !ours.some((part) => theirs.includes(part) && !commonEnds.includes(part));
}

/** Each way to hang the terminals from multipoint switches, and those from one another, as pairs of a parent and a child. */
function* skeletonsOf(branches, [child, ...rest], made = [], pairs = [], chain = []) {
  if (!child) return yield { made, pairs };
  const own = !branches.includes(child) && !child.port && branches.find(({ at }) => at === placeOf(child).at);
  for (const parent of own ? [own] : branches.filter((branch) => !chain.includes(branch))) {
    const more = own ? pairs : [...pairs, [parent, child]];
    if (made.includes(parent)) yield* skeletonsOf(branches, rest, made, more);
    else if (made.length === 0) yield* skeletonsOf(branches, rest, [parent], more);
    else yield* skeletonsOf(branches, [parent, ...rest], [...made, parent], more, [...chain, parent]);
  }
}

/** The paths' stretches, with those that meet at each of these branches made one. Undefined if two meet on one port. */
function sharingTags(paths, branches) {
  let stretches = paths.flatMap((path) =>
    path.stretches.map((stretch, index, all) => ({
      meets: [index === 0 && path.from, index === all.length - 1 && path.to],
      ...stretch,
      // Each visit to a domain picks for itself, but the paths that meet at a branch are one visit.
      pickers: stretch.pickers?.map(
        (domain) => [path.from, path.to].find((end) => branches.includes(end) && end.domain === domain) ?? {},
      ),
    })),
  );
  for (const branch of branches) {
    const meeting = stretches.filter(({ meets }) => meets.includes(branch));
    const [meets, scopes, pickers, on] = ['meets', 'scopes', 'pickers', 'on'].map((part) =>
      meeting.flatMap((one) => one[part]),
    );
    const elsewhere = scopes.filter((scope) => scope !== branch.at.id);
    if (new Set(on).size < on.length || new Set(elsewhere).size < elsewhere.length || new Set(pickers).size > 1)
      return undefined;
    const tags = SMALL_TAGS.filter((tag) => meeting.every((one) => one.tags.includes(tag)));
    stretches = [
      ...stretches.filter((one) => !meeting.includes(one)),
      { tags, meets, pickers, on, scopes: [...new Set(scopes)] },
    ];
  }
  return stretches;
}

/** Ends with undefined if there are too many to list. */
function* treesOf(atlas, link, terminals) {
  let patience = 1500;
  const { via = [], maxHops = Infinity, maxLatency = Infinity } = link.constraints;
  const branches = atlas.all
    .filter(({ multipoint }) => multipoint)
    .flatMap((domain) => (domain.switches ?? [domain]).map((at) => ({ domain, at })));
  const holdsNodes = ({ at }) => terminals.some((end) => !end.port && placeOf(end).at === at);
  const known = new Map(branches.map((from) => [from, new Map()]));
  // A path stops at a multipoint switch that translates, since going on from there is a tree too.
  const optionsOf = ([from, to]) => {
    const stops = ({ places }) =>
      places.slice(1, to.port ? undefined : -1).every(({ domain, at }) => !domain.multipoint || !at.translates);
    if (!known.get(from).has(to)) known.get(from).set(to, candidatePaths(atlas, from, to, link, true).filter(stops));
    return known.get(from).get(to);
  };
  for (const { made, pairs } of skeletonsOf(branches, terminals)) {
    if (patience-- < 0) return yield undefined;
    const plain = made.filter(({ at }) => !at.translates);
    if (plain.some((branch) => !holdsNodes(branch) && pairs.filter((pair) => pair.includes(branch)).length < 3))
      continue;
    for (const paths of product(pairs.map(optionsOf))) {
      if (patience-- < 0) return yield undefined;
      const passed = paths.flatMap(({ domains, ports }) => [...domains, ...ports]).map(({ id }) => id);
      const isWithin = (most, lengthOf) =>
        most === Infinity || widthOf(paths.map((path) => [path.from, path.to, lengthOf(path)])) <= most;
      if (!via.every((id) => passed.includes(id)) || !isWithin(maxHops - 1, ({ domains }) => domains.length - 1))
        continue;
      if (!isWithin(Math.round(1000 * maxLatency), ({ latency }) => latency)) continue;
      for (const choice of product(plain.map((branch) => [[], [branch]]))) {
        patience--;
        const stretches = sharingTags(paths, choice.flat());
        if (stretches) yield paths.map((path, index) => ({ ...path, stretches: index === 0 ? stretches : [] }));
      }
    }
  }
}

/** Each way to lay a link out, as a list of paths. */
function layoutsOf(atlas, link, terminals) {
  if (terminals.length > 2) return link.constraints.backup ? [] : [...treesOf(atlas, link, terminals)];
  const [from, to = { domain: from.domain }] = terminals;
  const paths = candidatePaths(atlas, from, to, link);
  if (!link.constraints.backup || placeOf(from).at === placeOf(to).at) return paths.map((path) => [path]);
  const pairs = [...product([paths, candidatePaths(atlas, from, to, link, true)])];
  const ends = [from.domain.id, to.domain.id];
  return pairs
    .filter(([main, backup]) => areDisjoint(atlas, [main], [backup], link.constraints.backup, ends))
    .map(([main, backup]) => sharingEnds(main, backup));
}

/** A backup shares its stitch ports with the path, and its tag there too. */
function sharingEnds(main, backup) {
  const ports = [main.from.port, main.to.port].filter(Boolean);
  let stretches = [...main.stretches, ...backup.stretches];
  for (const port of ports) {
    const [one, other] = stretches.filter(({ on }) => on.includes(port));
    if (!other) continue;
    const collides = one.scopes.some(
      (scope) => other.scopes.includes(scope) && !ports.some((end) => scopeOf(end) === scope),
    );
    const tags = collides ? [] : one.tags.filter((tag) => other.tags.includes(tag));
    const joined = { tags, on: [...one.on, ...other.on], scopes: [...new Set([...one.scopes, ...other.scopes])] };
    stretches = [...stretches.filter((stretch) => stretch !== one && stretch !== other), joined];
  }
  const isOwn = (_, index) => !ports.includes(backup.ports[index]);
  return [
    { ...main, stretches },
    { ...backup, ports: backup.ports.filter(isOwn), leaving: backup.leaving.filter(isOwn), stretches: [] },
  ];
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
  const loads = new Map();
  for (const { ports, leaving, sends } of circuits) {
    for (const [index, port] of ports.entries()) {
      const load = loads.get(port) ?? { out: 0, in: 0, circuits: 0 };
      loads.set(port, load);
      load.out += sends[leaving[index] ? 0 : 1];
      load.in += sends[leaving[index] ? 1 : 0];
      if (++load.circuits > atlas.circuitLimit(port) || Math.max(load.out, load.in) > (port.bandwidth ?? Infinity))
        return false;
    }
  }
  return hasTags(
    circuits.flatMap(({ stretches }) => stretches).sort((a, b) => a.tags.length - b.tags.length),
    [],
  );
}

function stayApart(atlas, { linkSets = [] }, circuits) {
  return linkSets.every(({ links, disjoint }) => {
    const members = links.map((id) => circuits.filter(({ link }) => link === id)).filter(({ length }) => length > 0);
    const common = ([a], [b]) => a.endDomains.filter((domain) => b.endDomains.includes(domain));
    return members.every((a, index) =>
      members.slice(0, index).every((b) => areDisjoint(atlas, a, b, disjoint, common(a, b))),
    );
  });
}

function canRoute(atlas, request, options, patience, circuits = []) {
  const [layouts, ...rest] = options;
  const works = (all) =>
    patience.left-- > 0 &&
    stayApart(atlas, request, all) &&
    fitTogether(atlas, all) &&
    canRoute(atlas, request, rest, patience, all);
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
    const speedOf = ({ ports }) =>
      ports.length > 0 ? Math.max(...ports.map(({ bandwidth = Infinity }) => bandwidth)) : Infinity;
    const isSlowEnough = ({ ends, bandwidth }) =>
      ends.every(({ element }) =>
        sitesOf(element).every((site) => ends.every(({ sends = bandwidth }) => sends <= speedOf(site))),
      );
    const isWhole = ({ id, group }) => group?.splittable !== false || new Set(sitesOf(id)).size === 1;
    if (
      chosen.every((site) => cores(site) <= site.pools[0].capacity.cores) &&
      request.links.every(isSlowEnough) &&
      request.affinities.every(keeps) &&
      request.nodes.every(isWhole)
    )
      yield sitesOf;
  }
}

/** Many placements give a link the same ends, so its layouts are kept in `known`. */
function optionsFor(atlas, request, sitesOf, known = new Map()) {
  return request.links.map((link) => {
    const terminals = new Map();
    for (const { element } of link.ends) {
      const stitch = request.stitchPorts.find(({ id }) => id === element);
      const port = atlas.ports.get(stitch?.port);
      if (port) terminals.set(stitch, { port, domain: port.domain, tags: stitch.tags });
      else for (const domain of sitesOf(element)) terminals.set(domain, { domain });
    }
    const key = `${link.id} ${[...terminals.keys()].map(({ id }) => id)}`;
    if (known.has(key)) return known.get(key);
    const sends = [0, 1].map((side) => link.ends[side]?.sends ?? link.bandwidth);
    const layouts = layoutsOf(atlas, link, [...terminals.values()]);
    const facts = {
      link: link.id,
      endDomains: [...terminals.values()].map(({ domain }) => domain.id),
      sends,
    };
    known.set(
      key,
      layouts.map((paths) => paths?.map((path) => Object.assign({}, path, facts))),
    );
    return known.get(key);
  });
}

/** Undefined for the rare case that is too large to try in full. */
export function canEmbed(domains, request) {
  const atlas = new Atlas(domains);
  const patience = { left: 5000 };
  const known = new Map();
  for (const sitesOf of placements(atlas, request)) {
    const options = optionsFor(atlas, request, sitesOf, known).sort((a, b) => a.length - b.length);
    if (options.some((layouts) => layouts.includes(undefined))) return undefined;
    if (canRoute(atlas, request, options, patience)) return true;
    if (patience.left < 0) return undefined;
  }
  return false;
}

/** The least that `measure` gives for a path of the one link of a bound request; undefined if it has none. */
function leastOf(domains, request, measure) {
  const atlas = new Atlas(domains);
  const [sitesOf] = placements(atlas, request);
  const [layouts] = sitesOf ? optionsFor(atlas, request, sitesOf) : [[]];
  const figures = layouts.filter((paths) => fitTogether(atlas, paths)).map(([path]) => measure(path));
  return figures.length > 0 ? Math.min(...figures) : undefined;
}

export const shortestLength = (domains, request) => leastOf(domains, request, (path) => path.domains.length);
export const leastCost = (domains, request) => leastOf(domains, request, (path) => path.cost);

/** The least cost of all the paths of a bound request together; undefined if they cannot all be had. */
export function leastTotalCost(domains, request) {
  const atlas = new Atlas(domains);
  const [sitesOf] = placements(atlas, request);
  let least = Infinity;
  const options = sitesOf ? optionsFor(atlas, request, sitesOf) : [[]];
  if (options.flat().includes(undefined)) return 'too large';
  for (const layouts of product(options)) {
    const circuits = layouts.flat();
    const cost = circuits.reduce((sum, path) => sum + path.cost, 0);
    if (cost < least && stayApart(atlas, request, circuits) && fitTogether(atlas, circuits)) least = cost;
  }
  return least === Infinity ? undefined : least;
}
