import { fits, fromBaseUnits, leftOf, toBaseUnits } from '../../model/amounts.ts';
import { groupBy, sum } from '../../model/collections.ts';
import { type Component, type Host, POOL_MEASURES } from '../../model/domain.ts';
import { componentMeasure, componentName, hasHardwareType, hostsOf } from '../../model/hardware.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { RequestNode } from '../../model/request.ts';
import { hostName } from '../../model/urn.ts';
import { Budget } from '../search/budget.ts';
import { distinctModels, isWithin, modelsFor, setsToCount } from '../search/packing/components.ts';
import type { Room } from '../search/placing/room.ts';
import { countPending, type Problem, type Tenant, type Unit } from '../search/problem.ts';
import type { IndexedPool } from '../substrate.ts';
import { amountOf, counted } from './wording.ts';

interface Candidate {
  readonly host: Host;
  readonly pool: IndexedPool;
}

/** One thing that a tenant needs on its host, in the manual's units. */
interface Ask {
  readonly measure: string;
  readonly needed: number;
  /** What the host has in all, and what others leave of it. */
  has(on: Candidate): number;
  free(on: Candidate): number;
  say(amount: number): string;
}

/** Refusals for nodes that are alike and too many for the hosts, whatever else the request has. */
export function hostShortages(problem: Problem, room: Room): Reason[] {
  const hosted = problem.units.filter(({ tenant }) => tenant);
  return groupBy(hosted, ({ tenant }) => `${tenant?.index}`).flatMap((alike) => {
    const tenant = alike[0].tenant as Tenant;
    const count = tenant.together ? 1 : countPending(alike);
    let slots = 0;
    for (const pool of tenant.pools) if (slots < count) slots += room.hostSlots(alike[0], pool);
    return slots < count && (tenant.together || tenant.pools.length > 0)
      ? whyNotHosted(problem, alike[0], count, slots)
      : [];
  });
}

function whyNotHosted(problem: Problem, unit: Unit, count: number, slots: number): Reason {
  const tenant = unit.tenant as Tenant;
  const element = tenant.together ?? unit.node.id;
  const name = localName(element);
  const candidates = candidatesFor(tenant);
  const sites = new Set(candidates.map(({ pool }) => pool.site));
  const site = sites.size === 1 ? problem.substrate.domain([...sites][0] as number) : undefined;
  const refuse = (code: string, message: string, more?: Partial<Reason>): Reason => ({
    code,
    message,
    element,
    ...(site && { domain: site.id }),
    ...more,
  });
  const spread = [...tenant.apart].find(([, members]) => members > 1)?.[0];
  if (spread)
    return refuse('affinity-unmet', `${name} keeps nodes on one host that ${localName(spread.id)} keeps apart.`);
  if (candidates.length === 0) {
    if (tenant.together)
      return refuse('affinity-unmet', `${name} keeps its nodes on one host, but no host suits them all.`);
    return refuse(
      'resource-not-offered',
      `The host that ${name} asks for is not of the type ${unit.node.hardwareType}.`,
    );
  }

  const asks = asksOf(problem, tenant, candidates);
  const large = candidates.filter((on) => asks.every((ask) => fits(ask.measure, ask.needed, ask.has(on))));
  if (large.length === 0) {
    const { ask, on, amount } = nearestMiss(candidates, asks, 'has');
    if (candidates.every(({ host }) => host.capacity.units === 0))
      return refuse(
        'resource-not-offered',
        `${name} would need ${nameOf(on)}, which is advertised as not available.`,
        hostOf(on),
      );
    const message = `${name} needs ${ask.say(ask.needed)} on one host, but no host is that large. The nearest, ${nameOf(on)}, has ${ask.say(amount)}.`;
    return refuse('no-host-large-enough', message, { ...hostOf(on), needed: ask.needed, free: amount });
  }
  const isWorking = ({ host }: Candidate): boolean => !problem.failed.has(host.id);
  if (!large.some(isWorking)) {
    const [on] = large as [Candidate];
    return refuse(
      'host-failed',
      `Every host that could take ${name} is out of service, ${nameOf(on)} among them.`,
      hostOf(on),
    );
  }

  const working = candidates.filter(isWorking);
  const who = count > 1 ? `${counted(count, 'node')} like ${name} need` : `${name} needs`;
  for (const { measure, needed: each, free: freeOn, say } of asks) {
    const needed = fromBaseUnits(measure, count * toBaseUnits(measure, each));
    const free = fromBaseUnits(measure, sum(working.map((on) => toBaseUnits(measure, freeOn(on)))));
    const where = working.length === 1 ? `${nameOf(working[0] as Candidate)} has` : 'the hosts that would do have';
    if (needed > free)
      return refuse('insufficient-capacity', `${who} ${say(needed)}, but ${where} ${say(free)} free.`, {
        needed,
        free,
      });
  }
  const roomOn = (on: Candidate): number =>
    Math.floor(
      Math.min(...asks.map((ask) => toBaseUnits(ask.measure, ask.free(on)) / toBaseUnits(ask.measure, ask.needed))),
    );
  const [apart] = tenant.apart.keys();
  if (apart && sum(working.map(roomOn)) >= count) {
    const message = `The set ${localName(apart.id)} gives each machine a host of its own, so ${name} needs ${counted(count, 'host')} with no other member, but ${slots > 0 ? `only ${slots}` : 'none'} would do.`;
    return refuse('affinity-unmet', message, { element: apart.id, needed: count, free: slots });
  }
  if (slots > 0) {
    const message = `${who} room on one host each. Enough is free, but on different hosts, which can take ${slots} of them.`;
    return refuse('hosts-fragmented', message, { needed: count, free: slots });
  }
  const { ask, on, amount } = nearestMiss(working, asks, 'free');
  const message = `${name} needs ${ask.say(ask.needed)} on one host. Enough is free, but on different hosts. The nearest, ${nameOf(on)}, has ${ask.say(amount)} free.`;
  return refuse('hosts-fragmented', message, { ...hostOf(on), needed: ask.needed, free: amount });
}

/** Why nodes that each fit on some host do not fit all at once. */
export function unpacked(problem: Problem, element: string): Reason {
  const hosted = problem.units.filter((unit): unit is Unit & { tenant: Tenant } => unit.tenant !== undefined);
  const hostsFor = (units: readonly { tenant: Tenant }[]): Candidate[] => {
    const all = [...new Set(units.map(({ tenant }) => tenant))].flatMap(candidatesFor);
    return groupBy(all, ({ host }) => host.id).flatMap(([on]) => (problem.failed.has(on.host.id) ? [] : on));
  };
  const equipped = hosted.filter(({ node }) => node.components);
  const candidates = hostsFor(equipped);
  const wants = equipped.flatMap(({ node, pending }) => wantsOf(node, pending.length));
  for (const { needed, say, free: freeOn } of componentAsks(problem, wants, candidates)) {
    const free = sum(candidates.map(freeOn));
    const message = `The nodes need ${say(needed)}, but the hosts that would do have ${say(free)} free.`;
    if (needed > free)
      return { code: 'insufficient-capacity', message, element: equipped[0]?.node.id ?? element, needed, free };
  }
  for (const spread of new Set(hosted.flatMap(({ tenant }) => [...tenant.apart.keys()]))) {
    const members = hosted.filter(({ tenant }) => tenant.apart.has(spread));
    const [needed, free] = [
      countPending(members),
      hostsFor(members).filter(({ host }) => !spread.taken.has(host.id)).length,
    ];
    const message = `${localName(spread.id)} needs ${counted(needed, 'host')}, but only ${free} could take its nodes.`;
    if (needed > free) return { code: 'affinity-unmet', message, element: spread.id, needed, free };
  }
  const isWhole = hosted.some(({ node }) => node.id === element && node.group?.splittable === false);
  const leftOver = `${localName(element)}${isWhole ? ', which may not be split between sites,' : ''} is left over`;
  const message = `Each node fits on some host, but no arrangement of the hosts holds them all: ${leftOver}.`;
  return { code: 'hosts-fragmented', message, element };
}

const nameOf = ({ host }: Candidate): string => hostName(host.id);

const hostOf = ({ host, pool }: Candidate): Pick<Reason, 'host'> => (pool.advertised.hosts ? { host: host.id } : {});

/** The hosts that the tenant names and that are of its type, whatever their size. */
function candidatesFor({ pools, hosts, parts }: Tenant): Candidate[] {
  const types = parts.flatMap(({ node }) => node.hardwareType ?? []);
  return pools
    .flatMap((pool) => hostsOf(pool.advertised).map((host) => ({ host, pool })))
    .filter(({ host }) => (hosts?.has(host.id) ?? true) && types.every((type) => hasHardwareType(host, type)));
}

function asksOf(problem: Problem, { parts, pools }: Tenant, candidates: readonly Candidate[]): Ask[] {
  const { kind } = (parts[0] as Tenant['parts'][number]).node;
  const sizes = POOL_MEASURES.map((measure): Ask => {
    const isCharged = kind !== 'bare-metal' || measure === 'units';
    const byDefault = isCharged ? toBaseUnits(measure, pools[0]?.advertised.unit?.[measure] ?? 0) : 0;
    const has = ({ host, pool }: Candidate): number =>
      (isCharged ? host.capacity[measure] : (host.unit?.[measure] ?? pool.advertised.unit?.[measure])) ?? Infinity;
    return {
      measure,
      needed: fromBaseUnits(measure, sum(parts.map(({ size, count }) => count * (size[measure] ?? byDefault)))),
      has,
      free: (on) => (isCharged ? leftOf(measure, has(on), problem.booked.amount(measure, on.host.id)) : Infinity),
      say: (amount) => amountOf(amount, measure, kind),
    };
  });
  const wants = parts.flatMap(({ node, count }) => wantsOf(node, count));
  return [...sizes, ...componentAsks(problem, wants, candidates)].filter(({ needed }) => needed > 0);
}

const wantsOf = ({ components = [] }: RequestNode, members: number): Component[] =>
  components.map((wanted) => ({ ...wanted, count: members * wanted.count }));

/** One for each set of models that could be short. */
function componentAsks({ booked }: Problem, wants: readonly Component[], candidates: readonly Candidate[]): Ask[] {
  const stock = distinctModels(candidates.map(({ host }) => host));
  const choices = groupBy(wants, componentMeasure).map((same) => ({ same, models: modelsFor(same[0], stock) }));
  const sets = setsToCount(
    choices.map(({ models }) => models),
    new Budget(Number.POSITIVE_INFINITY),
  );
  return sets.map((set) => {
    const confined = choices.filter(({ models }) => isWithin(models, set));
    const widest = confined.filter(({ models }) => models.size === set.size).slice(0, 1);
    const name = (widest.length > 0 ? widest : confined).map(({ same }) => componentName(same[0])).join(' or ');
    const held = ({ host }: Candidate): Component[] =>
      host.components?.filter((one) => set.has(componentMeasure(one))) ?? [];
    return {
      measure: 'units',
      needed: sum(confined.flatMap(({ same }) => same.map(({ count }) => count))),
      has: (on) => sum(held(on).map(({ count }) => count)),
      free: (on) =>
        sum(held(on).map((one) => Math.max(0, one.count - booked.amount(componentMeasure(one), on.host.id)))),
      say: (amount) => `${amount} × ${name}`,
    };
  });
}

/** The host that falls least short, and what it falls most short in. */
function nearestMiss(candidates: readonly Candidate[], asks: readonly Ask[], of: 'has' | 'free') {
  const worstOn = (on: Candidate) =>
    asks
      .map((ask) => ({ ask, on, amount: ask[of](on), share: ask[of](on) / ask.needed }))
      .reduce((a, b) => (b.share < a.share ? b : a));
  return candidates.map(worstOn).reduce((a, b) => (b.share > a.share ? b : a));
}
