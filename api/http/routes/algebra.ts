import { z } from 'zod';
import type { Source } from '../../../ontology/description.ts';
import { CONTEXT_IRI } from '../../../ontology/terms.ts';
import type { RdfFormat } from '../../../ontology/write.ts';
import type { Calculation } from '../../../service/algebra.ts';
import { ALGEBRA_FORMATS } from '../../../service/formats.ts';
import type { Service } from '../../../service/service.ts';
import { acceptedFormat, formatSchema, mediaTypesOf, sendAs } from '../negotiate.ts';
import { refusalProblem } from '../problem.ts';
import { type Route, route } from '../route.ts';

const documents = z.array(z.string()).min(1);
const ads = documents.describe('Advertisements, each as the text of its document.');
const withPart = z.strictObject({ ads, part: z.string().describe('The text of a request, manifest, plan or share.') });

const siteWith = (pool: object): string =>
  JSON.stringify({
    '@context': [CONTEXT_IRI, { '@base': 'https://cove.example/network' }],
    id: '#cove',
    type: 'Domain',
    pools: { id: '#vms', resourceType: 'VM', ...pool },
  });

/** For the examples: a site, a share of it, and what that share leaves. */
const [WHOLE, SHARE, REST] = [{ cores: 16 }, { cores: 4 }, { cores: 12, 'sv:usedCores': 4 }].map(siteWith);

const sourcesOf = (texts: readonly string[], field: string): Source[] =>
  texts.map((content, index) => ({ name: `${field}.${index}`, content }));

const partOf = (body: z.infer<typeof withPart>): { ads: Source[]; part: Source } => ({
  ads: sourcesOf(body.ads, 'ads'),
  part: { name: 'part', content: body.part },
});

/** The algebra works on the documents that it is sent, and never on what the server has published. */
export function algebraRoutes({ planner }: Service): Route[] {
  const calculating = <Body>(
    name: string,
    summary: string,
    body: z.ZodType<Body>,
    example: object,
    calculationOf: (body: Body, format: RdfFormat) => Calculation,
  ): Route =>
    route({
      id: `${name}Advertisements`,
      method: 'post',
      path: `/v1/algebra/${name}`,
      summary,
      query: z.object({ format: formatSchema(ALGEBRA_FORMATS) }),
      isSafe: true,
      body,
      example,
      responses: { 200: { description: 'An advertisement', mediaTypes: mediaTypesOf(ALGEBRA_FORMATS) } },
      async handle({ body, query, request, response, signal }) {
        const format = query.format ?? acceptedFormat(request, ALGEBRA_FORMATS);
        const answer = await planner.until(signal).calculate(calculationOf(body, format));
        if ('reasons' in answer) throw refusalProblem(answer);
        if ('document' in answer) sendAs(response, format, answer.document);
      },
    });

  return [
    route({
      id: 'fitsAdvertisements',
      method: 'post',
      path: '/v1/algebra/fits',
      summary: 'Say whether all of a part is free in an advertisement',
      isSafe: true,
      body: withPart,
      example: { ads: [WHOLE], part: SHARE },
      responses: { 200: { description: 'It fits', schema: z.object({ outcome: z.literal('fits') }) } },
      async handle({ body, response, signal }) {
        const answer = await planner.until(signal).calculate({ operation: 'fits', format: 'turtle', ...partOf(body) });
        if ('reasons' in answer) throw refusalProblem(answer);
        response.json(answer);
      },
    }),
    calculating(
      'subtract',
      'What remains of an advertisement once a part is taken',
      withPart,
      { ads: [WHOLE], part: SHARE },
      (body, format) => ({
        operation: 'subtract',
        format,
        ...partOf(body),
      }),
    ),
    calculating(
      'add',
      'An advertisement with a part given back',
      withPart,
      { ads: [REST], part: SHARE },
      (body, format) => ({
        operation: 'add',
        format,
        ...partOf(body),
      }),
    ),
    calculating(
      'split',
      'A share of an advertisement, to delegate to another broker',
      z.strictObject({
        ads,
        share: z.number().min(0).max(1),
        rest: z.boolean().default(false).describe('Gives what is kept instead.'),
      }),
      { ads: [WHOLE], share: 0.25 },
      (body, format) => ({ ...body, operation: 'split', format, ads: sourcesOf(body.ads, 'ads') }),
    ),
    calculating(
      'merge',
      'All that several shares or advertisements offer',
      z.strictObject({ offers: z.array(documents).min(1).describe('Each offer is a list of documents.') }),
      { offers: [[REST], [SHARE]] },
      ({ offers }, format) => ({
        operation: 'merge',
        format,
        offers: offers.map((texts, index) => sourcesOf(texts, `offers.${index}`)),
      }),
    ),
    calculating(
      'abstract',
      'Each domain with only what planning needs',
      z.strictObject({ ads }),
      { ads: [WHOLE] },
      (body, format) => ({ operation: 'abstract', format, ads: sourcesOf(body.ads, 'ads') }),
    ),
  ];
}
