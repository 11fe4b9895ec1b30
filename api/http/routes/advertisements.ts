import { z } from 'zod';
import { readText } from '../../../ontology/text.ts';
import { advertisementSource } from '../../../service/advertisements/sources.ts';
import { DOCUMENT_FORMATS } from '../../../service/formats.ts';
import type { Service } from '../../../service/service.ts';
import { writeDescription } from '../../../service/work/writing.ts';
import { acceptedFormat, formatSchema, mediaTypesOf, sendAs } from '../negotiate.ts';
import { granted } from '../problem.ts';
import { type Route, route } from '../route.ts';
import { advertisementNameSchema, momentSchema, ownerSchema, reasonsSchema } from '../schemas.ts';

const path = '/v1/advertisements/{name}';
const params = z.object({ name: advertisementNameSchema });

const SYNTAX_TYPES = { xml: 'application/xml', json: 'application/json', turtle: 'text/turtle' };

const advertisementSchema = z.object({ name: z.string(), owner: z.string(), domains: z.array(z.string()) });
const impactSchema = advertisementSchema.extend({
  affectedCount: z.int().describe('The live slices that the federation no longer holds in full. They are kept.'),
  affected: z
    .array(z.object({ id: z.string(), owner: z.string(), reasons: reasonsSchema }))
    .describe('Those of them that the caller may see.'),
});
const publishedSchema = impactSchema.extend({ created: z.boolean(), warnings: reasonsSchema });

export const advertisementRoutes = (service: Service): Route[] => [
  route({
    id: 'listAdvertisements',
    method: 'get',
    path: '/v1/advertisements',
    summary: 'List the advertisements',
    responses: {
      200: { description: 'All of them', schema: z.object({ advertisements: z.array(advertisementSchema) }) },
    },
    async handle({ response }) {
      response.json({ advertisements: await service.advertisements.list() });
    },
  }),

  route({
    id: 'publishAdvertisement',
    method: 'put',
    path,
    summary: 'Publish or replace an advertisement',
    access: 'provider',
    params,
    query: z.object({ owner: ownerSchema.optional().describe('Hands it to a provider. For operators.') }),
    body: 'document',
    forms: ['advertisement'],
    responses: {
      200: { description: 'It replaced another', schema: publishedSchema },
      201: { description: 'It is new', schema: publishedSchema },
    },
    async handle({ caller, params, query, body, response }) {
      const published = granted(await service.advertisements.publish(caller, params.name, body, query.owner));
      response.status(published.created ? 201 : 200).json(published);
    },
  }),

  route({
    id: 'getAdvertisement',
    method: 'get',
    path,
    summary: 'Read an advertisement as it was published, or as it stands free at a time',
    params,
    query: z.object({ format: formatSchema(DOCUMENT_FORMATS), at: momentSchema.optional() }),
    responses: { 200: { description: 'The advertisement', mediaTypes: mediaTypesOf(DOCUMENT_FORMATS) } },
    async handle({ params, query, request, response }) {
      const { name, domains, content } = await service.advertisements.get(params.name);
      const own = query.at === undefined && SYNTAX_TYPES[readText({ name, content }).syntax];
      const offered = mediaTypesOf(DOCUMENT_FORMATS);
      if (own && !query.format && request.accepts([own, ...offered]) === own) {
        return response.vary('Accept').type(own).send(content);
      }
      const format = query.format ?? acceptedFormat(request, DOCUMENT_FORMATS);
      const text =
        query.at === undefined
          ? await service.convert(advertisementSource(name, { name, content }), format)
          : await writeDescription({ name, graph: await service.advertisements.freeAt(domains, query.at) }, format);
      return sendAs(response, format, text);
    },
  }),

  route({
    id: 'withdrawAdvertisement',
    method: 'delete',
    path,
    summary: 'Withdraw an advertisement',
    access: 'provider',
    params,
    responses: { 200: { description: 'It is withdrawn', schema: impactSchema } },
    async handle({ caller, params, response }) {
      response.json(granted(await service.advertisements.withdraw(caller, params.name)));
    },
  }),
];
