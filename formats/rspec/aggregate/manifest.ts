import type { Substrate } from '../../../embedder/substrate.ts';
import { graphOf } from '../../../service/work/triples.ts';
import type { Planned } from '../../../service/work/writing.ts';
import { manifestOf } from '../../manifest/manifest.ts';
import { formatRspec } from '../documents.ts';
import { draftManifest } from '../manifest/write.ts';
import { create, type Draft, ensure, first, replace } from '../mapping/draft.ts';
import { SLIVER_INFO } from '../namespaces.ts';

export interface ManifestOrder extends Planned {
  readonly creator: string;
  readonly usernames: readonly string[];
  /** Where to log in, by node. */
  readonly hosts: ReadonlyMap<string, { readonly hostname: string; readonly port: number }>;
}

export interface Manifest {
  readonly rspec: string;
  /** The URN of each node and link, by its IRI. */
  readonly slivers: ReadonlyMap<string, string>;
}

export async function writeSliverManifest(order: ManifestOrder, substrate: Substrate): Promise<Manifest> {
  const { triples, request, plan, slice, creator, usernames, hosts } = order;
  const graph = await manifestOf(graphOf(triples), request, plan, slice);
  const { rspec, elements } = draftManifest({ name: 'manifest', graph }, { substrate, sliceUrn: slice?.name });
  const slivers = new Map<string, string>();
  for (const { id } of [...plan.nodes, ...plan.links]) {
    const xml = elements.get(id) as Draft;
    if (xml.attributes.sliver_id) slivers.set(id, xml.attributes.sliver_id);
    const info = first(xml, [SLIVER_INFO, 'geni_sliver_info']);
    if (info) info.attributes.creator_urn = creator;
    const host = hosts.get(id);
    if (!host) continue;
    const logins = usernames.map((username) => create(xml, 'login', { authentication: 'ssh-keys', ...host, username }));
    replace(ensure(xml, 'services'), 'login', logins);
  }
  return { rspec: formatRspec(rspec), slivers };
}
