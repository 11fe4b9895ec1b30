import type { Description } from '../../ontology/description.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { kindOf } from '../../reasoner/kind.ts';
import { draftAdvertisement } from '../../reasoner/rspec/advertisement/from-domains.ts';
import { formatRspec } from '../../reasoner/rspec/documents.ts';
import { parseUrn } from '../../reasoner/rspec/urn.ts';
import { documentsIn, draftRspec, draftWholeRspec } from '../../reasoner/rspec/write.ts';
import { expandShortForms } from '../../reasoner/short-forms/expand.ts';

/** A request, an advertisement or a manifest as an RSpec of version 3. */
export async function writeRspec(description: Description): Promise<string> {
  const { name, graph } = description;
  if (documentsIn(graph, 'advertisement').length > 0)
    return formatRspec(draftRspec(description, 'advertisement').rspec);
  if (documentsIn(graph, 'manifest').length > 0) return formatRspec(draftWholeRspec(description, 'manifest'));
  switch (kindOf(graph)) {
    case 'request':
      return formatRspec(draftWholeRspec({ name, graph: expandShortForms(graph) }, 'request'));
    case 'manifest':
      return (await import('./manifest.ts')).manifestRspec(description);
    case 'advertisement':
      return advertisementsRspec([description]);
    case 'modify':
      throw new UnreadableError(name, 'it modifies a slice, which an RSpec cannot say');
    default:
      throw new UnreadableError(name, 'it holds no request, advertisement or manifest to write as an RSpec');
  }
}

/** The domains of NDL-OWL advertisements, in one RSpec. */
export async function advertisementsRspec(descriptions: readonly Description[]): Promise<string> {
  const { extractDomains } = await import('../../reasoner/extract-domains.ts');
  const domains = extractDomains(descriptions);
  const stated = new GraphIndex(descriptions.flatMap(({ graph }) => graph));
  if (domains.length === 0) {
    throw new UnreadableError(
      descriptions[0]?.name ?? 'advertisements',
      'it advertises no domain to write as an RSpec',
    );
  }
  return formatRspec(
    draftAdvertisement(domains, {
      urlOf: ({ id }) => stated.text(id, 'topology:hasURL'),
      farUrnOf: (id) =>
        stated
          .objects(id, 'topology:hasURN')
          .map(({ value }) => value.trim())
          .find(parseUrn),
    }),
  );
}
