import type { SliceFacts } from '../../embedder/manifest/slice-facts.ts';
import type { Plan } from '../../embedder/plan.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { writeRdf } from '../../ontology/write.ts';
import { readDescription } from '../../reasoner/formats.ts';
import type { Request } from '../../reasoner/request.ts';
import type { DocumentFormat, ManifestFormat } from '../formats.ts';
import { graphOf, type Triples } from './triples.ts';

/** What a manifest is written from. */
export interface Planned {
  readonly request: Request;
  readonly triples: Triples;
  readonly plan: Plan;
  readonly slice?: SliceFacts;
}

export async function convert({ source, to }: { source: Source; to: DocumentFormat }): Promise<string> {
  return writeDescription(await readDescription(source), to);
}

export async function writeDescription(description: Description, format: DocumentFormat): Promise<string> {
  if (format !== 'rspec') return writeRdf(description.graph, format);
  const { writeRspec } = await import('../../embedder/rspec/write.ts');
  return writeRspec(description);
}

export async function writeManifest(
  { request, triples, plan, slice }: Planned,
  format: ManifestFormat,
  substrate: Substrate | undefined,
): Promise<string> {
  if (format === 'dot') return (await import('../../embedder/manifest/workflow-dot.ts')).workflowDot(plan.workflow);
  const { manifestOf } = await import('../../embedder/manifest/manifest.ts');
  const graph = await manifestOf(graphOf(triples), request, plan, slice);
  if (format !== 'rspec') return writeRdf(graph, format);
  const { manifestRspec } = await import('../../embedder/rspec/manifest.ts');
  return manifestRspec({ name: 'manifest', graph }, { substrate });
}
