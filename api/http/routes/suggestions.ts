import { z } from 'zod';
import { suggestionSchema } from '../../../formats/manifest/schemas.ts';
import { DOCUMENT_FORMATS } from '../../../service/formats.ts';
import type { Service } from '../../../service/service.ts';
import { mediaTypesOf, sendAs } from '../negotiate.ts';
import { refusalProblem } from '../problem.ts';
import { type Route, route } from '../route.ts';

const adviceSchema = suggestionSchema
  .omit({ message: true })
  .extend({ start: z.iso.datetime({ offset: true }).optional() });

export const suggestionRoutes = ({ planner, broker }: Service): Route[] => [
  route({
    id: 'followSuggestion',
    method: 'post',
    path: '/v1/follow',
    summary: "Apply a refusal's suggestion to the request that was refused",
    isSafe: true,
    body: z.strictObject({
      document: z.string().describe('The text of the request, in any format.'),
      suggestion: adviceSchema.describe('As the refusal gave it.'),
    }),
    example: {
      document:
        '{"@context": "urn:selvedge:context", "links": {"id": "#feed", "bandwidth": "5G", "connects": [{"port": "harbor-lab"}, {"port": "summit-observatory"}]}}',
      suggestion: { element: 'selvedge:/request#feed', bandwidth: 1e9 },
    },
    responses: {
      200: { description: 'The changed request, in its own format', mediaTypes: mediaTypesOf(DOCUMENT_FORMATS) },
    },
    async handle({ body, response, signal }) {
      const followed = await planner.until(signal).follow({ ...body, now: broker.now() });
      if ('reasons' in followed) throw refusalProblem(followed);
      sendAs(response, followed.format, followed.document);
    },
  }),
];
