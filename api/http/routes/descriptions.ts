import { z } from 'zod';
import { type Route, route } from '../route.ts';

const FORMS = ['request', 'modify', 'advertisement'] as const;

/** `described` gives every route of the server under its tag, these included. */
export function descriptionRoutes(described: () => Readonly<Record<string, readonly Route[]>>): Route[] {
  /** Anyone may ask, so each description is made once. */
  function describing(id: string, path: string, summary: string, describe: () => Promise<object>): Route {
    let text: Promise<Buffer> | undefined;
    return route({
      id,
      method: 'get',
      path,
      summary,
      access: 'public',
      responses: { 200: { description: 'The document', schema: z.looseObject({}) } },
      async handle({ response }) {
        text ??= describe().then((description) => Buffer.from(JSON.stringify(description)));
        response.type('json').send(await text);
      },
    });
  }

  return [
    describing('getOpenApi', '/openapi.json', 'This description, in OpenAPI 3.1', async () =>
      (await import('../openapi.ts')).openApiOf(described()),
    ),
    ...FORMS.map((form) =>
      describing(`${form}Schema`, `/schemas/${form}.json`, `The JSON Schema of the short ${form} form`, async () =>
        (await import('../../../formats/short-forms/schemas.ts')).shortFormJsonSchema(form),
      ),
    ),
  ];
}
