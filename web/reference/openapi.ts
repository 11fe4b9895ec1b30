/** The parts of an OpenAPI document that the reference shows. */
export interface OpenApi {
  readonly info: { readonly description: string; readonly version: string };
  readonly paths: Readonly<Record<string, Readonly<Record<string, Operation>>>>;
  readonly components: { readonly schemas: Schemas };
}

export interface Operation {
  readonly summary: string;
  readonly tags: readonly string[];
  /** Empty if it needs no token. */
  readonly security: readonly object[];
  readonly description?: string;
  readonly parameters: readonly { name: string; in: string; description?: string; required: boolean; schema: Schema }[];
  readonly requestBody?: Content;
  readonly responses: Readonly<Record<string, Content>>;
}

export interface Route {
  readonly method: string;
  readonly path: string;
  readonly operation: Operation;
}

export const routesOf = ({ paths }: OpenApi): Route[] =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );

export interface Content {
  readonly description?: string;
  readonly content?: Readonly<Record<string, { readonly schema?: Schema; readonly example?: unknown }>>;
}

export type Schemas = Readonly<Record<string, Schema>>;

export interface Schema {
  readonly $ref?: string;
  readonly type?: string;
  readonly description?: string;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Schemas;
  readonly required?: readonly string[];
}

export interface Field {
  readonly name: string;
  readonly schema: Schema;
  readonly description?: string;
  readonly required: boolean;
}

const referenceOf = ({ $ref }: Schema): string | undefined => $ref?.split('/').at(-1);

export function typeText(schema: Schema): string {
  const { type = 'any', items, const: constant, enum: values, anyOf, oneOf = anyOf } = schema;
  const choices = values?.map(String) ?? oneOf?.map(typeText);
  if (choices) return [...new Set(choices)].join(' | ');
  return referenceOf(schema) ?? (items ? `${typeText(items)}[]` : String(constant ?? type));
}

/** The fields of each object that a value, or an item of it, may be. */
export function shapesOf(schema: Schema, schemas: Schemas): Field[][] {
  const { items, anyOf, oneOf = anyOf, properties = {}, required = [] } = schema;
  const inner = schemas[referenceOf(schema) ?? ''] ?? items;
  if (inner) return shapesOf(inner, schemas);
  if (oneOf) {
    // One thing, or a list of such things, is one shape.
    const shapes = oneOf.flatMap((choice) => shapesOf(choice, schemas));
    return [...new Map(shapes.map((fields) => [fields.map(({ name }) => name).join(), fields])).values()];
  }
  const fields = Object.entries(properties).map(([name, property]) => ({
    name,
    schema: property,
    description: property.description,
    required: required.includes(name),
  }));
  return fields.length > 0 ? [fields] : [];
}
