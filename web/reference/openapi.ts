/** The parts of an OpenAPI document that the reference shows. */
export interface OpenApi {
  readonly info: { readonly description: string; readonly version: string };
  readonly paths: Readonly<Record<string, Readonly<Record<string, Operation>>>>;
  readonly components: { readonly schemas: Schemas };
}

export interface Operation {
  readonly summary: string;
  readonly description?: string;
  readonly parameters: readonly { name: string; in: string; description?: string; required: boolean; schema: Schema }[];
  readonly requestBody?: Content;
  readonly responses: Readonly<Record<string, Content>>;
}

export interface Content {
  readonly description?: string;
  readonly content?: Readonly<Record<string, { readonly schema?: Schema }>>;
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

/** The fields of an object, of an array's items, or of all the objects that a value may be. */
export function fieldsOf(schema: Schema, schemas: Schemas): Field[] {
  const { items, anyOf, oneOf = anyOf, properties = {}, required = [] } = schema;
  const inner = schemas[referenceOf(schema) ?? ''] ?? items;
  if (inner) return fieldsOf(inner, schemas);
  if (oneOf) return oneOf.flatMap((choice) => fieldsOf(choice, schemas));
  return Object.entries(properties).map(([name, property]) => ({
    name,
    schema: property,
    description: property.description,
    required: required.includes(name),
  }));
}
