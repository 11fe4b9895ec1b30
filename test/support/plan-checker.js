// Checks a plan against the rules in docs/embedding.md. It imports nothing from the embedder, and works on plain
// sets of numbers, so that a fault in the search cannot hide behind the same fault here.

export function listTags(ranges = []) {
  const tags = [];
  for (let i = 0; i < ranges.length; i += 2) for (let tag = ranges[i]; tag <= ranges[i + 1]; tag++) tags.push(tag);
  return tags;
}

const parseList = (text) => text.split(',').flatMap((part) => listTags([+part.split('-')[0], +part.split('-').at(-1)]));
const hasTag = (ranges, tag) => ranges.some((low, i) => i % 2 === 0 && low <= tag && tag <= ranges[i + 1]);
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

const atlases = new WeakMap();

/** The rules that the plan breaks, when `otherPlans` hold their resources at the same time. */
export function checkPlan(domains, request, plan, otherPlans = []) {
  if (plan.outcome !== 'embedded') return [`outcome is ${plan.outcome}: ${plan.reasons?.[0]?.message}`];
  if (!atlases.has(domains)) atlases.set(domains, new Atlas(domains));
  const atlas = atlases.get(domains);
  const faults = [];
  const must = (holds, fault) => holds || faults.push(fault);
  const members = new Map(
    request.nodes.map(({ id, group }) => {
      const ids = new Set(group ? group.members.map((n) => `${id}/${n}`) : [id]);
      return [id, plan.nodes.filter((node) => ids.has(node.id))];
    }),
  );
  const context = { atlas, request, plan, members, must };
  checkNodes(context);
  must(plan.links.length === request.links.length, 'not one entry for each link');
  if (faults.length > 0) return faults;
  for (const link of request.links) checkLink(context, link);
  if (faults.length > 0) return faults;
  checkBooks(context, [plan, ...otherPlans]);
  checkWorkflow(context);
  return faults;
}

function checkNodes({ atlas, request, plan, members, must }) {
  const count = (node) => node.group?.members.length ?? 1;
  must(plan.nodes.length === request.nodes.reduce((sum, node) => sum + count(node), 0), 'wrong number of nodes');
  for (const node of request.nodes) {
    const placed = members.get(node.id);
    must(new Set(placed.map(({ id }) => id)).size === count(node), `${node.id}: a member is missing`);
    must(node.group?.splittable !== false || new Set(placed.map((m) => m.domain)).size < 2, `${node.id}: split`);
    for (const member of placed) {
      const pool = atlas.pools.get(member.pool);
      must(pool?.kind === node.kind && member.kind === node.kind, `${member.id}: wrong kind of pool`);
      must(pool?.domain.id === member.domain, `${member.id}: its pool is in another domain`);
      must(!node.type || pool?.types.includes(node.type), `${member.id}: wrong type of pool`);
      must(!node.domain || atlas.domainNamed(node.domain)?.id === member.domain, `${member.id}: not where bound`);
      must(!node.avoid?.some((name) => atlas.domainNamed(name).id === member.domain), `${member.id}: not avoided`);
      for (const measure of Object.keys(pool?.capacity ?? {})) {
        const due = measure === 'units' ? 1 : (node.size?.[measure] ?? pool.unit?.[measure] ?? 0);
        must((member.charge[measure] ?? 0) === due, `${member.id}: charged the wrong ${measure}`);
      }
    }
  }
  for (const { id, kind, nodes } of request.affinities) {
    const sites = nodes.flatMap((node) => members.get(node)).map(({ domain }) => domain);
    must(new Set(sites).size === (kind === 'apart' ? sites.length : Math.min(1, sites.length)), `${id}: not ${kind}`);
  }
}

function checkLink(context, link) {
  const { atlas, request, plan, members, must } = context;
  const routed = plan.links.find(({ id }) => id === link.id);
  const nodes = link.ends.flatMap(({ element }) => members.get(element) ?? []);
  const sites = [...new Set(nodes.map(({ domain }) => domain))];
  const stitches = request.stitchPorts.filter(({ id }) => link.ends.some(({ element }) => element === id));
  must(routed.bandwidth === link.bandwidth, `${link.id}: wrong bandwidth`);
  checkInterfaces(context, link);
  const hasVolume = nodes.some(({ kind }) => kind === 'volume');
  must(!hasVolume || sites.length === 1, `${link.id}: storage is not at its node's site`);

  if (routed.tag !== undefined) {
    const local = routed.paths.every((path) => path.length === 1 && !path[0].in && !path[0].out);
    must(local && stitches.length === 0, `${link.id}: has one tag, but uses ports`);
    must(`${routed.paths.map(([hop]) => hop.domain).sort()}` === `${[...sites].sort()}`, `${link.id}: wrong sites`);
    must(link.sharedTag === undefined || routed.tag === link.sharedTag, `${link.id}: not the shared tag`);
    must(link.sharedTag !== undefined || sites.length <= 1, `${link.id}: its sites are not joined`);
    must(!routed.prebuilt || hasVolume || link.sharedTag !== undefined, `${link.id}: not exempt from isolation`);
    for (const domain of sites.map((id) => atlas.domains.get(id))) {
      const storage = domain.ports.flatMap(({ fixedTag }) => (fixedTag ? [fixedTag, fixedTag] : []));
      const pool = link.sharedTag !== undefined ? domain.sharedTags : routed.prebuilt ? storage : domain.localTags;
      must(hasTag(pool, routed.tag), `${link.id}: tag ${routed.tag} is not in the site's pool`);
      must(routed.prebuilt || !hasTag(domain.sharedTags, routed.tag), `${link.id}: private, on a shared tag`);
    }
    must(routed.prebuilt || !link.constraints.tags || hasTag(link.constraints.tags, routed.tag), `${link.id}: tag`);
    return;
  }

  const ends = routed.paths.map((path) => ({ hop: path.at(-1), outer: path.at(-1).out, inner: path.at(-1).in }));
  const [first] = routed.paths[0];
  if (routed.paths.length === 1) ends.push({ hop: first, outer: first.in, inner: first.out });
  else {
    must(atlas.domains.get(first.domain).multipoint, `${link.id}: its root is no multipoint domain`);
    must(
      routed.paths.every(([hop]) => hop.domain === first.domain && !hop.in),
      `${link.id}: not a star`,
    );
    if (sites.includes(first.domain)) ends.push({ hop: first, outer: null, inner: null });
  }
  must(ends.length === sites.length + stitches.length, `${link.id}: has ${ends.length} ends`);
  for (const site of sites) {
    const end = ends.find(({ hop, outer }) => hop.domain === site && !outer);
    must(end, `${link.id}: does not reach ${site}`);
    if (
      end?.inner &&
      end.hop.in !== end.hop.out &&
      routed.paths.some((path) => path.length > 1 && path.includes(end.hop))
    ) {
      const pools = nodes.filter(({ domain }) => domain === site).map(({ pool }) => pool);
      must(
        attaches(atlas, atlas.ports.get(end.inner.port), pools, request.openflow),
        `${link.id}: wrong port at ${site}`,
      );
    }
  }
  for (const { id, port, tags } of stitches) {
    const at = ({ outer }) => outer && outer.port === atlas.portNamed(port)?.id && (!tags || hasTag(tags, outer.tag));
    must(ends.some(at), `${link.id}: does not reach ${id}`);
  }
  const pinned = stitches.filter(({ tags }) => tags).map(({ port }) => atlas.portNamed(port)?.id);
  for (const path of routed.paths) checkPath(context, link, path, pinned, link.constraints.via);
  checkBackup(context, link, routed, pinned);
}

function attaches(atlas, port, pools, openflow) {
  const isWired = (own) =>
    own.linkTo.some((id) => atlas.ports.has(id) && atlas.isWire(atlas.ports.get(own.id), atlas.ports.get(id)));
  const wired = port.domain.ports.filter(isWired);
  return pools.some((pool) => {
    const own = wired.filter((other) => other.pools.includes(pool));
    if (own.length > 0 && !port.pools.includes(pool)) return false;
    return port.openflow === openflow || (!openflow && (own.length > 0 ? own : wired).every((other) => other.openflow));
  });
}

function checkInterfaces({ request, members, must }, link) {
  const number = (address) => address.split('.').reduce((sum, octet) => sum * 256 + +octet, 0);
  const macs = [];
  for (const end of link.ends) {
    const { group } = request.nodes.find(({ id }) => id === end.element) ?? {};
    for (const member of members.get(end.element) ?? []) {
      const n = group ? +member.id.split('/').at(-1) : 0;
      const found = member.interfaces.filter(({ id }) => id === (group ? `${end.interface}/${n}` : end.interface));
      must(found.length === 1 && found[0].link === link.id, `${member.id}: no single interface on ${link.id}`);
      must(
        !end.address ||
          number(found[0]?.address ?? '') === (end.moved?.[n] ? number(end.moved[n]) : number(end.address) + n),
        `${member.id}: wrong address`,
      );
      must(found[0]?.netmask === (end.address && end.netmask), `${member.id}: wrong netmask`);
      macs.push(found[0]?.mac);
    }
  }
  must(new Set(macs).size === macs.length, `${link.id}: a MAC address twice`);
}

function checkPath({ atlas, must }, { id, constraints }, path, pinned, via = []) {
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

function checkBackup(context, link, { paths: [path], backup }, pinned) {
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

function checkBooks({ atlas, must }, plans) {
  const used = new Map();
  const use = (key, amount, limit) => {
    used.set(key, (used.get(key) ?? 0) + amount);
    must(used.get(key) <= limit + 1e-6, `overbooked: ${key}`);
  };
  for (const { nodes, links } of plans) {
    for (const { pool, charge } of nodes) {
      for (const [measure, limit] of Object.entries(atlas.pools.get(pool).capacity))
        use(`${measure} of ${pool}`, charge[measure] ?? 0, limit);
    }
    for (const { bandwidth, paths, backup, tag, prebuilt } of links) {
      if (tag !== undefined && !prebuilt) for (const [hop] of paths) use(`tag ${tag} in ${hop.domain}`, 1, 1);
      const outer = backup ? [backup[0].in, backup.at(-1).out] : [];
      const sharedEnds = outer.filter(
        (end) =>
          end && [paths[0][0].in, paths[0].at(-1).out].some((main) => main?.port === end.port && main.tag === end.tag),
      );
      for (const hop of [...paths.flat(), ...(backup ?? [])]) {
        const ends = [hop.in, hop.out].filter(Boolean);
        for (const end of ends.filter((end) => !outer.includes(end))) {
          const port = atlas.ports.get(end.port);
          use(`bandwidth of ${port.id}`, bandwidth, port.bandwidth ?? Number.POSITIVE_INFINITY);
          use(`circuits of ${port.id}`, 1, atlas.circuitLimit(port));
        }
        const own = ends.filter((end) => !sharedEnds.includes(end));
        if (atlas.domains.get(hop.domain).translates) for (const end of own) use(`tag ${end.tag} on ${end.port}`, 1, 1);
        else if (ends.length > 0 && own.length === ends.length) use(`tag ${ends[0].tag} in ${hop.domain}`, 1, 1);
      }
    }
  }
}

function checkWorkflow({ atlas, request, plan, members, must }) {
  const { steps } = plan.workflow;
  const byId = new Map(steps.map((step) => [step.id, step]));
  const byElement = new Map();
  for (const step of steps) byElement.set(step.element, [...(byElement.get(step.element) ?? []), step]);
  const stepsOf = (element, kind) => (byElement.get(element) ?? []).filter((step) => step.kind === kind);
  must(byId.size === steps.length, 'two steps share an id');
  const done = new Set();
  for (let before = -1; before < done.size; ) {
    before = done.size;
    for (const step of steps) if (step.after.every((id) => done.has(id))) done.add(step.id);
  }
  if (done.size < steps.length) return must(false, 'the workflow has a cycle, or waits for an unknown step');
  const waitsFor = (step, other) =>
    step.after.includes(other.id) || step.after.some((id) => waitsFor(byId.get(id), other));

  const producers = new Map();
  for (const step of steps)
    for (const { label } of step.produces) producers.set(label, [...(producers.get(label) ?? []), step]);
  for (const step of steps) {
    for (const { label, planned } of step.consumes) {
      const [producer, second] = producers.get(label) ?? [];
      must(!second && (producer ? waitsFor(step, producer) : planned), `${step.id}: does not wait for ${label}`);
    }
  }
  for (const node of request.nodes) {
    for (const member of members.get(node.id)) {
      const [step, second] = stepsOf(member.id, 'node');
      if (!step || second || step.domain !== member.domain) return must(false, `${member.id}: no single step`);
      for (const other of node.dependsOn.flatMap((id) => members.get(id) ?? [])) {
        must(waitsFor(step, stepsOf(other.id, 'node')[0]), `${member.id}: does not wait for ${other.id}`);
      }
      for (const { link } of member.interfaces)
        must(
          step.consumes.some((use) => use.link === link),
          `${member.id}: no tag for ${link}`,
        );
    }
  }

  for (const { id, paths, tag } of plan.links) {
    if (tag !== undefined) continue;
    const circuits = stepsOf(id, 'circuit');
    for (const path of paths) {
      for (const hop of path.slice(1, -1))
        must(
          circuits.some((step) => step.domain === hop.domain),
          `${id}: no step in ${hop.domain}`,
        );
      for (const { ends, domains } of atlas.stretchesOf(path)) {
        const isOnStretch = (use) =>
          use.planned === ends[0].tag && use.ports.some((port) => ends.some((end) => end.port === port));
        const [producer, second] = circuits.filter((step) => step.produces.some(isOnStretch));
        const picker = domains.find((domain) => !domain.acceptsLabels);
        const able = domains.filter((domain) => domain.producesLabels);
        const fit = picker ? [picker] : able.some((d) => !d.translates) ? able.filter((d) => !d.translates) : able;
        must(
          !second && (producer ? fit.some((d) => d.id === producer.domain) : fit.length === 0),
          `${id}: wrong producer`,
        );
        if (!producer) continue;
        const { label, allowed } = producer.produces.find(isOnStretch);
        const binding = atlas.setsOn(
          ends.map(({ port }) => atlas.ports.get(port)),
          true,
        );
        const list = parseList(allowed);
        must(
          list.includes(ends[0].tag) && list.every((t) => binding.every((set) => hasTag(set, t))),
          `${id}: allows ${allowed}`,
        );
        for (const step of circuits.filter((step) => step !== producer && paths.length === 1)) {
          const isOn = domains.some((domain) => domain.id === step.domain);
          must(isOn === step.consumes.some((use) => use.label === label), `${step.id}: wrong labels`);
        }
      }
    }
  }
}
