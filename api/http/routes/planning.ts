import { z } from 'zod';
import { planSchema } from '../../../formats/manifest/schemas.ts';
import { CONVERT_FORMATS, MANIFEST_FORMATS } from '../../../service/formats.ts';
import { recall } from '../../../service/recall.ts';
import type { Service } from '../../../service/service.ts';
import { mediaTypesOf, planFormat, planFormatSchema, sendAs } from '../negotiate.ts';
import { refusalProblem } from '../problem.ts';
import { type Route, route } from '../route.ts';
import { advertisementNameSchema, validationSchema } from '../schemas.ts';

const [NODE, SITE] = ['selvedge:/request#web', 'https://harbor.example/network#harbor'];
const MANIFEST_EXAMPLE = {
  document: '{"@context": "urn:selvedge:context", "image": "SiteDefaultImage", "nodes": {"id": "#web", "cores": 1}}',
  plan: {
    outcome: 'embedded',
    nodes: [
      {
        id: NODE,
        kind: 'vm',
        domain: SITE,
        pool: 'https://harbor.example/network#vms',
        charge: { cores: 1, memory: 3000, disk: 30 },
        interfaces: [],
      },
    ],
    links: [],
    workflow: {
      steps: [{ id: 'web', kind: 'node', element: NODE, domain: SITE, after: [], produces: [], consumes: [] }],
    },
    warnings: [],
  },
};

export const planningRoutes = (service: Service): Route[] => [
  route({
    id: 'validate',
    method: 'post',
    path: '/v1/validate',
    summary: 'Check a request or an advertisement',
    query: z.object({
      name: advertisementNameSchema.optional().describe('Checks an advertisement as if published under this name.'),
    }),
    isSafe: true,
    body: 'document',
    forms: ['request', 'advertisement'],
    responses: { 200: { description: 'It is valid', schema: validationSchema } },
    async handle({ body, query, response, signal }) {
      const validation = await service.validate(body, query.name, signal);
      if (validation.outcome === 'invalid') throw refusalProblem({ ...validation, outcome: 'invalid' });
      response.json(validation);
    },
  }),

  route({
    id: 'embed',
    method: 'post',
    path: '/v1/embed',
    summary: 'Plan a request around what is booked, and book nothing',
    query: z.object({ format: planFormatSchema }),
    isSafe: true,
    body: 'document',
    forms: ['request'],
    responses: {
      200: { description: 'The plan, or its manifest', schema: planSchema, mediaTypes: mediaTypesOf(MANIFEST_FORMATS) },
    },
    async handle({ body, query, request, response, signal }) {
      const format = planFormat(request, query.format);
      const result = await service.plan(body, signal);
      if (result.outcome !== 'embedded') throw refusalProblem(result);
      if (format === 'json') response.json(result.plan);
      else sendAs(response, format, await service.manifest(result, format, signal));
    },
  }),

  route({
    id: 'writeManifest',
    method: 'post',
    path: '/v1/manifest',
    summary: 'Write the manifest of a plan that was given earlier, without planning again',
    query: z.object({ format: z.enum(MANIFEST_FORMATS) }),
    isSafe: true,
    body: z.strictObject({
      document: z.string().describe('The text of the request, in any format.'),
      plan: planSchema.describe('As `/v1/embed` gave it for that request.'),
    }),
    example: MANIFEST_EXAMPLE,
    responses: { 200: { description: 'Its manifest', mediaTypes: mediaTypesOf(MANIFEST_FORMATS) } },
    async handle({ body: { document, plan }, query: { format }, response, signal }) {
      const result = await recall(service.planner, { name: 'request', content: document }, plan);
      if (result.outcome !== 'embedded') throw refusalProblem(result);
      sendAs(response, format, await service.manifest(result, format, signal));
    },
  }),

  route({
    id: 'convert',
    method: 'post',
    path: '/v1/convert',
    summary: 'Write a document in another format, without validating it',
    query: z.object({ to: z.enum(CONVERT_FORMATS) }),
    isSafe: true,
    body: 'document',
    forms: ['request', 'advertisement', 'modify'],
    responses: { 200: { description: 'The same document', mediaTypes: mediaTypesOf(CONVERT_FORMATS) } },
    async handle({ body, query: { to }, response, signal }) {
      sendAs(response, to, await service.convert(body, to, signal));
    },
  }),
];
