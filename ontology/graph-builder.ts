import { DataFactory, type Literal, type Quad, type Quad_Object, type Quad_Subject, termFromId } from 'n3';
import { type TermName, term } from './terms.ts';

/** A string is a resource's id (an IRI, or `_:name`); text is wrapped by `literal`. Undefined states nothing. */
export type Stated = string | number | boolean | Quad_Object | undefined;
export type Statements = Readonly<Partial<Record<TermName, Stated | readonly Stated[]>>>;

export function literal(text: string | undefined, datatype?: TermName): Literal | undefined {
  return text === undefined ? undefined : DataFactory.literal(text, datatype && term(datatype));
}

function objectOf(value: NonNullable<Stated>): Quad_Object {
  switch (typeof value) {
    case 'string':
      return termFromId(value) as Quad_Object;
    case 'number':
      return DataFactory.literal(`${value}`, term(Number.isSafeInteger(value) ? 'xsd:integer' : 'xsd:double'));
    case 'boolean':
      return DataFactory.literal(`${value}`, term('xsd:boolean'));
    default:
      return value;
  }
}

/** Collects triples, a resource at a time. */
export class GraphBuilder {
  readonly quads: Quad[] = [];

  /** Gives back `id`, so that descriptions nest. */
  describe(id: string, statements: Statements): string {
    const subject = termFromId(id) as Quad_Subject;
    for (const name in statements) {
      const values = statements[name as TermName];
      for (const value of (Array.isArray(values) ? values : [values]) as readonly Stated[]) {
        if (value !== undefined) this.quads.push(DataFactory.quad(subject, term(name as TermName), objectOf(value)));
      }
    }
    return id;
  }
}
