import type { Description } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { kindOf } from '../../reasoner/kind.ts';
import { expandShortForms } from '../../reasoner/short-forms/expand.ts';
import { formatRspec } from './documents.ts';
import { documentsIn, draftRspec, draftWholeRspec } from './draft-rspec.ts';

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
      return (await import('./manifest/write.ts')).convertManifest(description);
    case 'advertisement':
      return (await import('./advertisement/write.ts')).advertisementsRspec([description]);
    case 'modify':
      throw new UnreadableError(name, 'it modifies a slice, which an RSpec cannot say');
    default:
      throw new UnreadableError(name, 'it holds no request, advertisement or manifest to write as an RSpec');
  }
}
