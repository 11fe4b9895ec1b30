import { bySwitch, switchOf } from './atlas.js';
import { hasTag } from './tags.js';
import { stretchesOfTree } from './trees.js';

export function checkPath({ atlas, must }, { id, constraints }, path, via = []) {
  const hops = bySwitch(path);
  const ports = hops.flatMap((hop) => [hop.in, hop.out].filter(Boolean).map(({ port }) => port));
  const passes = (name) =>
    path.some((hop) => hop.domain === atlas.domainNamed(name)?.id) || ports.includes(atlas.portNamed(name)?.id);
  must(new Set(path.map(({ domain }) => domain)).size === path.length, `${id}: a domain twice`);
  const joinsTwoTags = hops.length === 1 && path[0].in?.tag !== path[0].out?.tag;
  must(new Set(ports).size === ports.length || joinsTwoTags, `${id}: a port twice`);
  must(new Set(hops.map(({ device, domain }) => device ?? domain)).size === hops.length, `${id}: a switch twice`);
  for (const { inside, ...hop } of path.filter(({ inside }) => inside))
    must(
      JSON.stringify([hop.in, hop.out]) === JSON.stringify([inside[0].in, inside.at(-1).out]),
      `${id}: a hop differs from its inside`,
    );
  must(path.length <= (constraints.maxHops ?? path.length), `${id}: too many hops`);
  must(via.every(passes) && !constraints.avoid?.some(passes), `${id}: misses a via or meets an avoid`);
  for (const [index, hop] of hops.entries()) {
    const own = [hop.in, hop.out].filter(Boolean).map(({ port }) => atlas.ports.get(port));
    const at = hop.device ? switchOf(atlas.domains.get(hop.domain), hop.device) : own[0]?.at;
    must(
      own.every((port) => port?.domain.id === hop.domain && port.at === at),
      `${id}: foreign port`,
    );
    const next = hops[index + 1];
    must(
      !next || (hop.out && next.in && atlas.isWire(atlas.ports.get(hop.out.port), atlas.ports.get(next.in.port))),
      `${id}: no wire`,
    );
  }
  const { latency } = atlas.figuresOf(path);
  must(latency <= Math.round(1000 * (constraints.maxLatency ?? Infinity)), `${id}: too slow`);
  must(!constraints.minimize || latency < Infinity, `${id}: a wire of unknown latency`);
}

export function checkStretches({ atlas, must }, { id, constraints }, paths, pinned) {
  for (const { ends, domains } of stretchesOfTree(atlas, paths)) {
    const { tag } = ends[0];
    must(!ends.some(({ port }) => hasTag(atlas.ports.get(port).usedTags ?? [], tag)), `${id}: tag ${tag} is in use`);
    must(
      ends.every((end) => end.tag === tag) && Number.isInteger(tag) && tag >= 1 && tag <= 4094,
      `${id}: bad tag on a stretch`,
    );
    const sets = atlas.setsOn(
      ends.map(({ port }) => atlas.ports.get(port)),
      ends.some(({ port }) => pinned.includes(port)),
    );
    const asked = (constraints.portTags ?? []).filter(({ port }) =>
      ends.some((end) => end.port === atlas.portNamed(port)?.id),
    );
    for (const set of [...sets, constraints.tags, ...asked.map(({ tags }) => tags)]) {
      must(!set || hasTag(set, tag), `${id}: tag ${tag} is not allowed`);
    }
    must(domains.filter(({ acceptsLabels }) => !acceptsLabels).length < 2, `${id}: two pickers on a stretch`);
  }
}

/** What holds of a link that is one path: it begins at the first end, follows its `route`, and states its figures. */
export function checkCircuit({ atlas, request, plan, members, must }, link, { paths: [path], sends, metric, latency }) {
  const first = link.ends.find((end) => end.interface === link.firstEnd) ?? link.ends[0];
  const stitch = request.stitchPorts.find(({ id }) => id === first.element);
  const beginsThere = stitch
    ? path[0].in?.port === atlas.portNamed(stitch.port).id
    : !path[0].in && members.get(first.element).some(({ domain }) => domain === path[0].domain);
  const asked = [first, link.ends.find((end) => end !== first)].map((end) => end?.sends);
  const isDirected = asked.some((rate) => rate !== undefined);
  must(beginsThere || !(isDirected || link.constraints.route), `${link.id}: does not begin at its first end`);
  must(
    `${sends}` === `${isDirected ? asked.map((rate) => rate ?? link.bandwidth) : undefined}`,
    `${link.id}: wrong sends`,
  );
  const isBackup = plan.warnings.some(({ code }) => code.startsWith('backup-'));
  must(isBackup || atlas.passesInOrder(path, link.constraints.route ?? []), `${link.id}: does not follow its route`);
  const figures = atlas.figuresOf(path);
  must(metric === undefined || (metric === figures.metric && figures.unmetered === 0), `${link.id}: wrong metric`);
  const isKnown = figures.latency < Infinity && bySwitch(path).length > 1;
  must(latency === (isKnown ? figures.latency / 1000 : undefined), `${link.id}: wrong latency`);
}

export function checkBackup(context, link, { paths: [path], backup }, pinned) {
  const { must, plan } = context;
  const wasUsedUp = plan.warnings.some(({ code }) => code.startsWith('backup-'));
  must(backup || !link.constraints.backup || bySwitch(path).length === 1 || wasUsedUp, `${link.id}: no backup`);
  if (!backup) return;
  checkPath(context, link, backup);
  checkStretches(context, link, [backup], pinned);
  const outline = (hops) => JSON.stringify([hops[0].domain, hops[0].in, hops.at(-1).domain, hops.at(-1).out]);
  must(outline(path) === outline(backup), `${link.id}: its backup has other ends`);
  const ends = [path[0].domain, path.at(-1).domain];
  const parts = (hops) => partsOf(context.atlas, [hops], link.constraints.backup);
  must(
    !parts(path).some((part) => parts(backup).includes(part) && !ends.includes(part)),
    `${link.id}: its backup is not disjoint`,
  );
}

/** The ports of the paths' wires, and their domains or their risks if those count too. */
export function partsOf(atlas, paths, disjoint) {
  const wires = paths.flatMap((path) =>
    bySwitch(path).flatMap((hop, index, all) =>
      index > 0 ? [[hop.in, all[index - 1].out].map(({ port }) => atlas.ports.get(port))] : [],
    ),
  );
  const risksOf = (ends) => [`${ends.map(({ at }) => at.id).sort()}`, ...ends.flatMap(({ risks = [] }) => risks)];
  return [
    ...wires.flat().map(({ id }) => id),
    ...(disjoint === 'domains' ? paths.flat().map(({ domain }) => domain) : []),
    ...(disjoint === 'risks' ? wires.flatMap(risksOf) : []),
  ];
}

export function checkLinkSets({ atlas, request, plan, members, must }) {
  for (const { id, links, disjoint } of request.linkSets ?? []) {
    const all = links.map((link) => {
      const { paths, backup } = plan.links.find((routed) => routed.id === link);
      const ends = request.links
        .find((asked) => asked.id === link)
        .ends.flatMap(({ element }) => {
          const stitch = request.stitchPorts.find((port) => port.id === element);
          return stitch ? atlas.portNamed(stitch.port).domain.id : members.get(element).map(({ domain }) => domain);
        });
      return { ends, parts: partsOf(atlas, backup ? [...paths, backup] : paths, disjoint) };
    });
    for (const [index, a] of all.entries())
      for (const b of all.slice(0, index))
        must(
          !a.parts.some((part) => b.parts.includes(part) && !(a.ends.includes(part) && b.ends.includes(part))),
          `${id}: not apart`,
        );
  }
}
