import type { Domain } from '../../../model/domain.ts';
import { parseUrn } from '../../../model/urn.ts';
import type { Description } from '../../../ontology/description.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { domainsIn } from '../../advertised-domains.ts';
import { formatRspec, SCHEMA_LOCATION } from '../documents.ts';
import { ensure } from '../mapping/draft.ts';
import { STITCHING_ROOT } from '../mapping/stitching.ts';
import { RSPEC } from '../namespaces.ts';
import { draftAdvertisement } from './from-domains.ts';

/** The domains of NDL-OWL advertisements, in one RSpec. */
export function advertisementsRspec(descriptions: readonly Description[]): string {
  const stated = new GraphIndex(descriptions.flatMap(({ graph }) => graph));
  const rspec = draftAdvertisement(domainsIn(descriptions, 'an RSpec'), {
    urlOf: ({ id }) => stated.text(id, 'topology:hasURL'),
    farUrnOf: (id) =>
      stated
        .objects(id, 'topology:hasURN')
        .map(({ value }) => value.trim())
        .find(parseUrn),
  });
  return formatRspec(rspec);
}

/** What an aggregate at `url` lists as its resources. */
export function aggregateRspec(domains: readonly Domain[], url: string, generated: string): string {
  const rspec = draftAdvertisement(domains, { urlOf: () => url });
  Object.assign(rspec.attributes, { generated, [SCHEMA_LOCATION]: `${RSPEC} ${RSPEC}/ad.xsd` });
  ensure(rspec, STITCHING_ROOT).attributes.lastUpdateTime = generated;
  return formatRspec(rspec);
}
