import { localPart } from '../../../../embedder/rspec/pass-through.ts';
import type { Substrate } from '../../../../embedder/substrate.ts';
import { readRequestRspec } from '../../../../reasoner/rspec/read.ts';
import type { Rules } from '../../../../reasoner/validation/rules.ts';
import { type Reading, readingOf } from '../../../work/reading.ts';
import { timeOf } from '../../times.ts';

/** `expires` is the RSpec's own attribute, in which stitcher asks for an end. */
export type LocalReading = Reading & { readonly expires?: number };

/** The part of a request RSpec that lies in the federation. The rest is only carried, for the manifest. */
export async function readLocalPart(content: string, rules: Rules, substrate: Substrate): Promise<LocalReading> {
  const { description, rspec } = await readRequestRspec({ name: 'rspec', content });
  const local = localPart(description, (place) => Boolean(substrate.findDomain(place) ?? substrate.findPort(place)));
  return { ...readingOf(local, rules), expires: timeOf(rspec.attributes.expires ?? '')?.getTime() };
}
