import { Substrate } from '../embedder/substrate.ts';
import type { Domain, Resources } from '../model/domain.ts';
import type { Request } from '../model/request.ts';
import { NO_TAGS } from '../model/tags.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import type { LeaseRequest, LeaseWorkload, NodeSet } from './lease-workload.ts';

/** A workload in the embedder's terms: each host a domain with one pool, and each node set a group that may split. */
export interface LeaseSite {
  readonly substrate: Substrate;
  requestOf(lease: LeaseRequest): Request;
}

export function siteOf({ hosts, requests }: LeaseWorkload, file: string): LeaseSite {
  const asked = new Set(requests.flatMap(({ nodes }) => nodes.flatMap(({ amounts }) => [...amounts.keys()])));
  const [third = '', ...more] = [...asked].filter((type) => type !== 'cpu' && type !== 'memory');
  if (more.length > 0) {
    throw new UnreadableError(
      file,
      `leases may ask for CPU, Memory and one more resource, not ${[third, ...more].join(', ')}`,
    );
  }
  // CPU stays in hundredths of a processor, which keeps all sums exact.
  const resourcesOf = ({ amounts }: NodeSet): Resources => ({
    cores: amounts.get('cpu') ?? 0,
    memory: amounts.get('memory') ?? 0,
    disk: amounts.get(third) ?? 0,
  });
  const capacities = hosts.flatMap((set) => new Array<Resources>(set.count).fill(resourcesOf(set)));
  return {
    substrate: new Substrate(capacities.map(hostDomain)),
    requestOf: ({ id, kind, start, duration, preemptible, nodes, image }) => ({
      id: `urn:lease:${id}`,
      nodes: nodes.map((set, index) => ({
        id: `urn:lease:${id}:${index}`,
        kind: 'vm',
        size: resourcesOf(set),
        group: { members: Array.from({ length: set.count }, (_, member) => member), splittable: true },
        dependsOn: [],
        image,
      })),
      stitchPorts: [],
      links: [],
      affinities: [],
      term: { start, duration, preemptible, movable: true, bestEffort: kind === 'best-effort' },
      openflow: false,
    }),
  };
}

function hostDomain(capacity: Resources, index: number): Domain {
  const id = `urn:host:${index + 1}`;
  return {
    id,
    name: `${index + 1}`,
    aliases: [],
    translates: false,
    producesLabels: false,
    acceptsLabels: true,
    multipoint: false,
    pools: [{ id: `${id}:pool`, kind: 'vm', types: [], capacity }],
    localTags: NO_TAGS,
    sharedTags: NO_TAGS,
    ports: [],
  };
}
