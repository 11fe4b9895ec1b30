import { timeOf } from '../../../api/geni/times.ts';
import type { Substrate } from '../../../embedder/substrate.ts';
import { readText } from '../../../ontology/text.ts';
import type { Rules } from '../../../reasoner/validation/rules.ts';
import { type Reading, readingOf } from '../../../service/work/reading.ts';
import { localPart } from '../manifest/pass-through.ts';
import { all, type Draft } from '../mapping/draft.ts';
import { readRequestRspec, readRspec } from '../read.ts';
import { pathsOf } from '../request/paths.ts';
import { setVlans } from '../stitching/extension.ts';
import { aggregateOf, componentOfUrn } from '../urn.ts';

export interface RequestOrder {
  readonly rspec: string;
  /** If given, only these aggregates' hops keep their suggested tags. The others take any tag in their range. */
  readonly firm?: readonly string[];
}

/** `expires` is the RSpec's own attribute, in which stitcher asks for an end. */
export type LocalReading = Reading & { readonly expires?: number };

/** The part of a request RSpec that lies in the federation. The rest is only carried, for the manifest. */
export async function readLocalPart(
  { rspec: content, firm }: RequestOrder,
  rules: Rules,
  substrate: Substrate,
): Promise<LocalReading> {
  const source = { name: 'rspec', content };
  const isLocal = (place: string): boolean => Boolean(substrate.findDomain(place) ?? substrate.findPort(place));
  const { description, rspec } = await readRequestRspec(source);
  if (firm) loosen(rspec, (hop) => isLocal(componentOfUrn(hop)) && !firm.includes(aggregateOf(hop)));
  const whole = firm ? await readRspec(rspec, readText(source)) : description;
  return { ...readingOf(localPart(whole, isLocal), rules), expires: timeOf(rspec.attributes.expires ?? '')?.getTime() };
}

function loosen(rspec: Draft, isLoose: (hop: string) => boolean): void {
  const links = pathsOf(rspec).flatMap((path) => all(path, 'hop').flatMap((hop) => all(hop, 'link')));
  for (const link of links) if (isLoose(link.attributes.id ?? '')) setVlans(link, { suggestedVLANRange: 'any' });
}
