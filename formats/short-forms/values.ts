import { z } from 'zod';
import { CONTEXT_IRI } from '../../ontology/terms.ts';

/*
 * The short JSON forms, described for editors and client generators. No document is checked against these schemas:
 * the reader accepts more spellings, and the validation rules give better reasons.
 */

export const text = (description: string) => z.string().describe(description);
export const flag = (description: string) => z.boolean().describe(description);
export const amount = (description: string) => z.number().min(0).describe(description);
export const whole = (description: string) => z.int().min(0).describe(description);

export const oneOrMore = (item: z.ZodType, description: string) => z.union([item, z.array(item)]).describe(description);
export const texts = (description: string) => oneOrMore(z.string(), description);

/** Any text will do, and an editor offers these. */
export const term = (description: string, ...examples: string[]) => text(description).meta({ examples });

export const rate = (description: string) =>
  z.union([z.number().min(0), z.string()]).describe(`${description}, in bit/s or as "100 Mbit/s".`);

export const tags = (description: string) =>
  z
    .union([z.int(), z.string(), z.array(z.union([z.int(), z.string()]))])
    .describe(`${description}: 120, or "100-149,300".`);

/** A thing with these keys, all optional. Keys with a prefix, and JSON-LD's own, are allowed too. */
export function thing<Shape extends z.ZodRawShape>(id: string, description: string, shape: Shape) {
  const common = {
    id: text('Its IRI, such as "#left".'),
    type: texts('Its class.'),
    name: texts('What people call it.'),
    comment: text('A note for readers.'),
  };
  return z
    .strictObject({ ...common, ...shape })
    .partial()
    .meta({ id, description, patternProperties: { '[:@]': {} } });
}

/** A thing that is a whole document. */
export function document(id: string, description: string, shape: z.ZodRawShape, example: object): z.ZodType {
  const context = z.union([z.literal(CONTEXT_IRI), z.array(z.union([z.string(), z.looseObject({})]))]);
  const keys = thing(`${id}Keys`, description, { $schema: text('For editors. It is not read.'), ...shape }).shape;
  return z
    .strictObject({ '@context': context.describe(`"${CONTEXT_IRI}", alone or first in a list.`), ...keys })
    .meta({ id, description, patternProperties: { '[:@]': {} }, examples: [{ '@context': CONTEXT_IRI, ...example }] });
}

const bytes = (unit: string) =>
  z.union([z.number().min(0), z.string()]).describe(`In ${unit}, or as "2 GB" or "2 GiB".`);

export const size = {
  cores: amount('Processor cores.'),
  memory: bytes('MB'),
  disk: bytes('GB'),
};

export const components = (description: string) => oneOrMore(component, description);

const component = thing('ShortComponent', 'Devices of one kind, such as GPUs.', {
  kind: term('What it is.', 'GPU', 'SmartNIC', 'NVME'),
  model: text('In a request, absent means any of the kind.'),
  count: whole('1 by default.'),
  countsAs: texts('Wider kinds that it also answers to.'),
});
