import { hasTag } from './tags.js';

export function checkPath({ atlas, must }, { id, constraints }, path, pinned, via = []) {
  const ports = path.flatMap((hop) => [hop.in, hop.out].filter(Boolean).map(({ port }) => port));
  const passes = (name) =>
    path.some((hop) => hop.domain === atlas.domainNamed(name)?.id) || ports.includes(atlas.portNamed(name)?.id);
  must(new Set(path.map(({ domain }) => domain)).size === path.length, `${id}: a domain twice`);
  must(new Set(ports).size === ports.length, `${id}: a port twice`);
  must(path.length <= (constraints.maxHops ?? path.length), `${id}: too many hops`);
  must(via.every(passes) && !constraints.avoid?.some(passes), `${id}: misses a via or meets an avoid`);
  for (const [index, hop] of path.entries()) {
    for (const end of [hop.in, hop.out])
      must(!end || atlas.ports.get(end.port)?.domain.id === hop.domain, `${id}: foreign port`);
    const next = path[index + 1];
    must(
      !next || (hop.out && next.in && atlas.isWire(atlas.ports.get(hop.out.port), atlas.ports.get(next.in.port))),
      `${id}: no wire`,
    );
  }
  for (const { ends, domains } of atlas.stretchesOf(path)) {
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

export function checkBackup(context, link, { paths: [path], backup }, pinned) {
  const { must, plan } = context;
  const wasUsedUp = plan.warnings.some(({ code }) => code.startsWith('backup-'));
  must(backup || !link.constraints.backup || path.length === 1 || wasUsedUp, `${link.id}: no backup`);
  if (!backup) return;
  checkPath(context, link, backup, pinned);
  const outline = (hops) => `${hops[0].domain} ${hops[0].in?.port} ${hops.at(-1).domain} ${hops.at(-1).out?.port}`;
  must(outline(path) === outline(backup), `${link.id}: its backup has other ends`);
  const inner = (hops) => [
    ...hops.slice(1).flatMap((hop, index) => [hop.in.port, hops[index].out.port]),
    ...(link.constraints.backup === 'domains' ? hops.slice(1, -1).map(({ domain }) => domain) : []),
  ];
  must(!inner(path).some((part) => inner(backup).includes(part)), `${link.id}: its backup is not disjoint`);
}
