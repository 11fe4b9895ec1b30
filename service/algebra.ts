import {
  type AlgebraOptions,
  abstract,
  add,
  type Fit,
  fits,
  merge,
  type Operand,
  split,
  subtract,
} from '../formats/algebra/algebra.ts';
import { readDescription } from '../formats/read-description.ts';
import type { Refusal } from '../model/plan.ts';
import type { Description, Graph, Source } from '../ontology/description.ts';
import { readText } from '../ontology/text.ts';
import { type RdfFormat, writeRdf } from '../ontology/write.ts';
import { byFileName, readAdvertisements } from './advertisements/sources.ts';

/** One operation of the algebra on documents, as the command and HTTP take it. */
export type Calculation = { readonly format: RdfFormat } & (
  | { readonly operation: 'fits' | 'subtract' | 'add'; readonly ads: readonly Source[]; readonly part: Source }
  | { readonly operation: 'split'; readonly ads: readonly Source[]; readonly share: number; readonly rest: boolean }
  | { readonly operation: 'merge'; readonly offers: readonly (readonly Source[])[] }
  | { readonly operation: 'abstract'; readonly ads: readonly Source[] }
);

export type Answer = { readonly outcome: 'calculated'; readonly document: string } | Fit;

export async function calculate(calculation: Calculation, options: AlgebraOptions): Promise<Answer> {
  const result = await apply(calculation, options);
  if (result.outcome !== 'calculated') return result;
  return { outcome: 'calculated', document: await writeRdf(result.graph, calculation.format) };
}

async function apply(
  calculation: Calculation,
  options: AlgebraOptions,
): Promise<{ outcome: 'calculated'; graph: Graph } | { outcome: 'fits' } | Refusal> {
  if (calculation.operation === 'merge') return merge(await Promise.all(calculation.offers.map(readOffer)), options);
  const ads = await readOffer(calculation.ads);
  if (calculation.operation === 'abstract') return abstract(ads, options);
  if (calculation.operation !== 'split')
    return { fits, subtract, add }[calculation.operation](ads, await readPart(calculation.part), options);
  const divided = split(ads, calculation.share, options);
  if (divided.outcome !== 'calculated') return divided;
  return { outcome: 'calculated', graph: calculation.rest ? divided.rest : divided.share };
}

async function readOffer(sources: readonly Source[]): Promise<Description[]> {
  return [...(await readAdvertisements(byFileName(sources))).values()];
}

/** A plan is the one JSON document with an `outcome`. */
async function readPart(source: Source): Promise<Operand> {
  const { syntax, text } = readText(source);
  if (syntax !== 'json' || !/"outcome"\s*:/.test(text)) return readDescription(source);
  const { readJsonAs } = await import('../ontology/checked-json.ts');
  const { planSchema } = await import('../formats/manifest/schemas.ts');
  return readJsonAs(planSchema, source).value;
}
