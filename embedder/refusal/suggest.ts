import type { Resources } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import { bookedPaths, portsOfHop } from '../../model/paths.ts';
import type { Reason, Suggestion } from '../../model/reason.ts';
import type { LinkEnd, Request, RequestLink, RequestNode } from '../../model/request.ts';
import { formatTags, NO_TAGS, uniteTags } from '../../model/tags.ts';
import { formatBandwidth } from '../../model/units.ts';
import { hostName } from '../../model/urn.ts';
import type { Solution } from '../solve.ts';
import type { Substrate } from '../substrate.ts';
import { changed, follow } from './follow.ts';
import { amountOf } from './wording.ts';

/** Embeds a changed request. Undefined if it does not embed, or not within the steps that are left for explaining. */
export type Trial = (request: Request) => Solution | undefined;

const BAD_NAMES = ['unknown-domain', 'unknown-port', 'unknown-host', 'ambiguous-name'];
const SHORT_ON_A_HOST = ['no-host-large-enough', 'hosts-fragmented'];
const SIZES = ['cores', 'memory', 'disk'] as const;

/** Finds one change that makes a refused request embed. Nothing is suggested that a trial has not embedded. */
export class Adviser {
  constructor(
    private readonly substrate: Substrate,
    private readonly request: Request,
    private readonly trial: Trial,
  ) {}

  /** Mistyped names are often several, so their corrections are tried together. */
  advise(reasons: readonly Reason[]): Reason[] {
    const corrections = reasons.map((reason) => this.#nearestName(reason));
    const areAllTypos = corrections.every((correction) => correction !== undefined);
    if (areAllTypos && this.trial(corrections.reduce(follow, this.request))) {
      return reasons.map((reason, index) => ({ ...reason, suggestion: corrections[index] as Suggestion }));
    }
    const [reason] = reasons;
    // Whoever mistyped a name meant that place, so no other is suggested.
    if (!reason || reasons.length > 1 || BAD_NAMES.includes(reason.code)) return [...reasons];
    for (const suggestion of this.#remedies(reason)) {
      if (suggestion && this.trial(follow(this.request, suggestion))) return [{ ...reason, suggestion }];
    }
    return [reason];
  }

  #nearestName({ code, element, domain, port, host }: Reason): Suggestion | undefined {
    const { directory, hosts } = this.substrate;
    if (code === 'unknown-host' && host) return this.#pin(element, hosts.nearest(host)?.advertised.id);
    const isBinding = this.request.nodes.some((node) => node.id === element && node.domain === domain);
    if (code === 'unknown-domain' && domain && isBinding)
      return this.#bind(element, directory.nearest(domain, ['domain'])?.id);
    const isStitch = this.request.stitchPorts.some(({ id }) => id === element);
    const nearest = code === 'unknown-port' && port && isStitch ? directory.nearest(port, ['port'])?.id : undefined;
    return nearest ? { message: `Stitch ${localName(element)} at <${nearest}>.`, element, port: nearest } : undefined;
  }

  *#remedies({ code, element, needed, free }: Reason): Generator<Suggestion | undefined> {
    const { nodes, links } = this.request;
    const asksForTags =
      code === 'tag-unavailable' ||
      (code === 'no-common-tag' && this.request.stitchPorts.some(({ id }) => id === element));
    const link = links.find(
      ({ id, ends }) => id === element || (asksForTags && ends.some((end) => end.element === element)),
    );
    if (link && code === 'insufficient-bandwidth') yield this.#mostBandwidth(link, Number(free));
    for (const end of link && code === 'insufficient-bandwidth' ? link.ends : [])
      yield this.#mostSent(end, Number(free));
    if (link && code === 'hop-limit') yield* this.#fewestHops(link, Number(needed));
    if (link && code === 'latency-limit')
      yield { message: `Let ${localName(link.id)} take ${needed} ms.`, element: link.id, maxLatency: Number(needed) };
    if (asksForTags) yield this.#freeTags(element);
    const involved = nodes
      .filter(({ id }) => id === element || link?.ends.some((end) => end.element === id))
      .reverse()
      .slice(0, 4);
    for (const node of involved) if (node.host) yield this.#hostWithRoom(node);
    for (const node of involved) if (node.domain) yield this.#siteWithRoom(node);
    for (const { id, group } of involved) {
      if (group && !group.splittable)
        yield { message: `Let ${localName(id)} span sites.`, element: id, splittable: true };
    }
    for (const node of involved) yield this.#mostMembers(node);
    if (SHORT_ON_A_HOST.includes(code)) for (const node of involved) yield* this.#smallerSizes(node);
  }

  #mostBandwidth({ id, bandwidth: asked }: RequestLink, free: number): Suggestion | undefined {
    const at = (bandwidth: number): Suggestion => ({
      message: `Ask for ${formatBandwidth(bandwidth)} on ${localName(id)}.`,
      element: id,
      bandwidth,
    });
    return this.#largest(at, Math.min(asked - 1, free));
  }

  #mostSent({ interface: id, element, sends: asked = 0 }: LinkEnd, free: number): Suggestion | undefined {
    const at = (sends: number): Suggestion => ({
      message: `Let ${localName(element)} send ${formatBandwidth(sends)}.`,
      element: id,
      sends,
    });
    return this.#largest(at, Math.min(asked - 1, free));
  }

  #mostMembers({ id, group }: RequestNode): Suggestion | undefined {
    const at = (count: number): Suggestion => ({
      message: `Ask for ${count} in ${localName(id)}.`,
      element: id,
      count,
    });
    return this.#largest(at, (group?.members.length ?? 1) - 1);
  }

  /** First with less of just one measure. Failing that, with as much of each in turn as still fits. */
  *#smallerSizes({ id, kind, size = {} }: RequestNode): Generator<Suggestion | undefined> {
    const stated = SIZES.filter((measure) => size[measure]);
    const at = (smaller: Resources): Suggestion => {
      const less = stated.flatMap((measure) => {
        const amount = smaller[measure] ?? Number.POSITIVE_INFINITY;
        return amount < (size[measure] as number) ? [[measure, amount] as const] : [];
      });
      const amounts = less.map(([measure, amount]) => amountOf(amount, measure, kind)).join(' and ');
      return { message: `Ask for ${amounts} in ${localName(id)}.`, element: id, ...Object.fromEntries(less) };
    };
    const most = (measure: (typeof SIZES)[number], others: Resources): Suggestion | undefined =>
      this.#largest((amount) => at({ ...others, [measure]: amount }), Math.ceil(size[measure] as number));
    for (const measure of stated) yield most(measure, {});
    let smaller: Resources = Object.fromEntries(stated.map((measure) => [measure, 1]));
    for (const measure of stated) {
      const found = most(measure, smaller);
      if (!found) return;
      smaller = { ...smaller, [measure]: found[measure] };
    }
    yield at(smaller);
  }

  #hostWithRoom({ id }: RequestNode): Suggestion | undefined {
    const solution = this.trial(changed(this.request, id, { host: undefined }));
    return this.#pin(id, solution?.nodes.find((node) => (node.group ?? node.id) === id)?.host);
  }

  #pin(element: string, host: string | undefined): Suggestion | undefined {
    return host ? { message: `Put ${localName(element)} on the host ${hostName(host)}.`, element, host } : undefined;
  }

  /** The largest value from 1 to `most` that embeds. It is often `most` itself. */
  #largest(at: (value: number) => Suggestion, most: number): Suggestion | undefined {
    const embeds = (value: number): boolean => this.trial(follow(this.request, at(value))) !== undefined;
    if (most < 1) return undefined;
    if (embeds(most)) return at(most);
    if (!embeds(1)) return undefined;
    let [fits, fails] = [1, most];
    while (fails - fits > 1) {
      const middle = Math.floor((fits + fails) / 2);
      if (embeds(middle)) fits = middle;
      else fails = middle;
    }
    return at(fits);
  }

  /** The fewest that its shortest path needs, or else as many as it has with no limit. */
  *#fewestHops({ id }: RequestLink, needed: number): Generator<Suggestion> {
    const at = (maxHops: number): Suggestion => ({
      message: `Let ${localName(id)} cross ${maxHops} domains.`,
      element: id,
      maxHops,
    });
    yield at(needed);
    const link = this.trial(changed(this.request, id, { maxHops: undefined }))?.links.find((link) => link.id === id);
    if (link) yield at(Math.max(...bookedPaths(link).map(({ length }) => length)));
  }

  /** For a stitch port, the tags that are free there; for a link, those of all its stretches. */
  #freeTags(element: string): Suggestion | undefined {
    const stitch = this.request.stitchPorts.find(({ id }) => id === element);
    const id = this.request.links.find(
      (link) => link.id === element || link.ends.some((end) => end.element === element),
    )?.id;
    const solution = this.trial(changed(this.request, element, { tags: undefined }));
    const link = solution?.links.find((link) => link.id === id);
    if (!solution || !link) return undefined;
    const port = stitch && this.substrate.resolvePort(stitch.port)?.advertised.id;
    let tags = solution.choices.get(link) ?? NO_TAGS;
    for (const path of bookedPaths(link)) {
      let ofStretch = NO_TAGS;
      for (const end of path.flatMap(portsOfHop)) {
        ofStretch = solution.choices.get(end) ?? ofStretch;
        if (!stitch || (end.port === port && tags.length === 0)) tags = uniteTags(tags, ofStretch);
      }
    }
    return {
      message: `Ask for one of the tags ${formatTags(tags)} on ${localName(element)}.`,
      element,
      tags: formatTags(tags),
    };
  }

  #siteWithRoom({ id, group }: RequestNode): Suggestion | undefined {
    const unbound = changed(this.request, id, { domain: undefined, ...(group && { splittable: false }) });
    return this.#bind(id, this.trial(unbound)?.nodes.find((node) => (node.group ?? node.id) === id)?.domain);
  }

  #bind(element: string, domain: string | undefined): Suggestion | undefined {
    const name = domain && this.substrate.findDomain(domain)?.name;
    return domain ? { message: `Bind ${localName(element)} to ${name}.`, element, domain } : undefined;
  }
}
