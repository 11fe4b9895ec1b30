import { Substrate } from '../../embedder/substrate.ts';
import type { SliceFacts } from '../../formats/manifest/slice-facts.ts';
import { readDescription } from '../../formats/read-description.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { writeRdf } from '../../ontology/write.ts';
import type { ConvertFormat, DocumentFormat, ManifestFormat, NetworkFormat } from '../formats.ts';
import { graphOf, type Triples } from './triples.ts';

/** What a manifest is written from. */
export interface Planned {
  readonly request: Request;
  readonly triples: Triples;
  readonly plan: Plan;
  readonly slice?: SliceFacts;
}

export async function convert({ source, to }: { source: Source; to: ConvertFormat }): Promise<string> {
  const description = await readDescription(source);
  if (to !== 'nml' && to !== 'graphml') return writeDescription(description, to);
  return convertNetwork([description], to);
}

/** The federation that some advertisements make together. */
export async function convertNetwork(descriptions: readonly Description[], to: NetworkFormat): Promise<string> {
  const { domainsIn } = await import('../../formats/advertised-domains.ts');
  const substrate = new Substrate(domainsIn(descriptions, to === 'nml' ? 'NML' : 'GraphML'));
  if (to === 'graphml') return (await import('../../formats/graphml/write.ts')).writeGraphml(substrate);
  // A converted file has no agent to name its network after.
  return (await import('../../formats/nml/write.ts')).writeNml(
    substrate,
    'urn:ogf:network:selvedge.example:2027:topology',
  );
}

export async function writeDescription(description: Description, format: DocumentFormat): Promise<string> {
  if (format !== 'rspec') return writeRdf(description.graph, format);
  const { writeRspec } = await import('../../formats/rspec/write.ts');
  return writeRspec(description);
}

export async function writeManifest(
  { request, triples, plan, slice }: Planned,
  format: ManifestFormat,
  substrate: Substrate | undefined,
): Promise<string> {
  if (format === 'dot') return (await import('../../formats/manifest/workflow-dot.ts')).workflowDot(plan.workflow);
  if (format === 'rspec') {
    const { manifestRspec } = await import('../../formats/rspec/manifest/write.ts');
    return (await manifestRspec(graphOf(triples), request, plan, { slice, substrate })).rspec;
  }
  const { manifestOf } = await import('../../formats/manifest/manifest.ts');
  return writeRdf(await manifestOf(graphOf(triples), request, plan, slice), format);
}
