import type { Application, ChannelEnd, FacetPort } from '../../model/application.ts';
import { localName } from '../../model/names.ts';
import type { Reason, Suggestion } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { formatBound } from '../../reasoner/applications/bounds.ts';
import { checkApplication } from '../../reasoner/applications/check-application.ts';
import { assignAddresses } from '../../reasoner/requests/addresses.ts';
import { MAX_NODES } from '../../reasoner/requests/extract-nodes.ts';
import { counted } from '../refusal/wording.ts';
import type { Unmet } from '../wiring/degrees.ts';
import { degreesAt, degreesIn, instancesAt, membershipOf, type Scope, type Sizes, scopesOf, sizeAt } from './scopes.ts';

/** Finding a size costs a pass over all sizes, so only the first few reasons get one. */
const MOST_ADVISED = 8;

/** A bound as a test of the sizes of groups. */
interface Requirement {
  readonly groups: readonly string[];
  unmetAt(sizeOf: Sizes): Unmet | undefined;
  reasonFor(unmet: Unmet, sizeOf: Sizes): Reason;
}

/** Decides from the sizes of its groups alone whether an application can be wired. */
export class BoundsCheck {
  readonly #requirements: readonly Requirement[];
  readonly #sizeOf: Sizes;

  constructor(
    private readonly request: Request,
    private readonly application: Application,
  ) {
    const membership = membershipOf(request.nodes);
    this.#sizeOf = (node) => membership.get(node)?.length ?? 0;
    this.#requirements = [
      ...application.facetPorts.map((port) => roomAt(port, instancesAt(application, port).length)),
      ...scopesOf(application).map(boundsOf),
    ];
  }

  /** Why it cannot be wired. Given `embeds`, a reason suggests the nearest size that meets every bound and embeds. */
  reasons(embeds?: (request: Request) => boolean): Reason[] {
    const unmet = this.#requirements.filter((requirement) => requirement.unmetAt(this.#sizeOf));
    return unmet.map((requirement, index) => {
      const reason = {
        ...requirement.reasonFor(requirement.unmetAt(this.#sizeOf) as Unmet, this.#sizeOf),
        retryable: false,
      };
      if (!embeds || index >= MOST_ADVISED) return reason;
      const [nearest] = this.#sizesMeeting([requirement], requirement.groups);
      const hint = nearest ? `It could be met with ${nearest.count} in ${localName(nearest.element)}.` : '';
      const suggestion = this.#sizesMeeting(this.#requirements, requirement.groups).find((size) => {
        const resized = this.#resized(size);
        return resized !== undefined && embeds(resized);
      });
      return { ...reason, message: `${reason.message} ${hint}`.trim(), ...(suggestion && { suggestion }) };
    });
  }

  /** The reason without its suggestion, if that is a count which would break a bound. */
  vetted(reason: Reason): Reason {
    const { suggestion, ...rest } = reason;
    return suggestion?.count === undefined || this.#resized(suggestion) ? reason : rest;
  }

  /** The request with the suggested count, if it is then still valid and can be wired. */
  #resized({ element, count = this.#sizeOf(element) }: Suggestion): Request | undefined {
    const { request, application } = this;
    if (application.instances.some(({ members }) => element in members)) return undefined;
    if (this.#requirements.some((requirement) => requirement.unmetAt(this.#with(element, count)))) return undefined;
    const nodes = request.nodes.map((node) => {
      if (node.id !== element || !node.group) return node;
      const { members } = node.group;
      const next = (members.at(-1) as number) + 1 - members.length;
      return {
        ...node,
        group: { ...node.group, members: Array.from({ length: count }, (_, n) => members[n] ?? next + n) },
      };
    });
    if (nodes.reduce((sum, { group }) => sum + (group?.members.length ?? 1), 0) > MAX_NODES) return undefined;
    const addressed = assignAddresses({ ...request, nodes });
    const findings = addressed.findings.concat(checkApplication(application, nodes));
    return findings.some(({ severity }) => severity === 'error') ? undefined : addressed.request;
  }

  #with(group: string, count: number): Sizes {
    return (node) => (node === group ? count : this.#sizeOf(node));
  }

  /** For each group, the nearest larger and smaller sizes that meet the requirements. Growing loses no machine, so it comes first. */
  #sizesMeeting(requirements: readonly Requirement[], groups: readonly string[]): Suggestion[] {
    const resizable = this.request.nodes.filter(({ id, group }) => group && groups.includes(id));
    return [1, -1].flatMap((step) =>
      resizable.flatMap(({ id }) => {
        const affected = requirements.filter((requirement) => requirement.groups.includes(id));
        for (let count = this.#sizeOf(id) + step; count >= 1 && count <= MAX_NODES; count += step) {
          const sizeOf = this.#with(id, count);
          const blocker = affected.findIndex((requirement) => requirement.unmetAt(sizeOf));
          if (blocker < 0) return { message: `Ask for ${count} in ${localName(id)}.`, element: id, count };
          // What rules out one size mostly rules out the next, so it is asked first.
          [affected[0], affected[blocker]] = [affected[blocker] as Requirement, affected[0] as Requirement];
        }
        return [];
      }),
    );
  }
}

const unmetOnly = (result: object): Unmet | undefined => ('bound' in result ? (result as Unmet) : undefined);

function roomAt(port: FacetPort, sharers: number): Requirement {
  return {
    groups: [port.node],
    unmetAt: (sizeOf) => unmetOnly(degreesAt(port, sharers, sizeOf(port.node))),
    reasonFor: ({ needed, free }) => ({
      code: 'facet-no-room',
      message: `${localName(port.id)} is bound by ${counted(needed, 'facet instance')}, but ${localName(port.node)} has room for ${free}.`,
      element: port.id,
      needed,
      free,
    }),
  };
}

function boundsOf(scope: Scope): Requirement {
  const { channel, instance } = scope;
  const ends = [channel.from, channel.to];
  return {
    groups: ends.flatMap(({ node, facetPart }) => (facetPart === undefined ? node : [])),
    unmetAt: (sizeOf) => unmetOnly(degreesIn(scope, sizeOf)),
    reasonFor({ bound, needed, free }, sizeOf) {
      const named = (end: ChannelEnd): string =>
        `${sizeAt(end, instance, sizeOf)} of ${localName(end.facetPart ?? end.node)}`;
      const [own, other] = (bound === 'targets' ? ends : ends.toReversed()).map(named);
      const each = (side: Unmet['bound']): string => {
        const text = formatBound(channel[side]);
        return `${text} ${text === '1' ? side.slice(0, -1) : side}`;
      };
      const name = localName(channel.id) + (instance ? ` for ${localName(instance.id)}` : '');
      const message =
        `${name} cannot give ${each(bound)} to each of the ${own}. That takes ${counted(needed, 'wire')}, but the ${other}, ` +
        `with ${each(bound === 'targets' ? 'sources' : 'targets')} each, can have ${counted(free, 'wire')}.`;
      return {
        code: 'bound-unmet',
        message: message + (instance ? sharesMeeting(scope, sizeOf) : ''),
        element: channel.id,
        needed,
        free,
      };
    },
  };
}

const LARGEST_SHARE_TRIED = 1000;

/** A facet instance is resized by a change of its own, which a suggestion cannot say. */
function sharesMeeting({ channel, instance }: Scope, sizeOf: Sizes): string {
  const groups = Object.keys(instance?.members ?? {});
  for (let count = 1; instance && groups.length > 0 && count <= LARGEST_SHARE_TRIED; count++) {
    const members = Object.fromEntries(groups.map((group) => [group, new Array<number>(count)]));
    if (!unmetOnly(degreesIn({ channel, instance: { ...instance, members } }, sizeOf)))
      return ` It could be met if ${localName(instance.id)} brought ${count}.`;
  }
  return '';
}
