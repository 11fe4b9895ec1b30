import { readCount } from '../../model/scalars.ts';
import { GraphBuilder, type Statements } from '../../ontology/graph-builder.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import { shown } from '../../reasoner/validation/names.ts';

/** A Gush file on its way to a graph. Gush has no published schema, so what is not known is refused, never skipped. */
export class GushDocument {
  readonly graph = new GraphBuilder();
  readonly lines = new Map<string, number>();

  constructor(private readonly name: string) {}

  fault({ line }: XmlElement, problem: string): UnreadableError {
    return new UnreadableError(this.name, problem, line);
  }

  describe(id: string, at: XmlElement, statements: Statements): string {
    if (at.line !== undefined && !this.lines.has(id)) this.lines.set(id, at.line);
    return this.graph.describe(id, statements);
  }

  /** The element itself, once it is known to hold nothing else. */
  holding(element: XmlElement, ...known: readonly string[]): XmlElement {
    const stranger = childrenOf(element).find(({ local }) => !known.includes(local));
    if (!stranger) return element;
    const expected = known.map((name) => `<${name}>`).join(', ') || 'text';
    throw this.fault(stranger, `<${stranger.local}> is not understood in <${element.local}>, which holds ${expected}`);
  }

  optional(parent: XmlElement, local: string): XmlElement | undefined {
    const [child, second] = childrenOf(parent, local);
    if (second) throw this.fault(second, `<${parent.local}> may have only one <${local}>`);
    return child;
  }

  one(parent: XmlElement, local: string): XmlElement {
    const child = this.optional(parent, local);
    if (!child) throw this.fault(parent, `<${parent.local}> has no <${local}>`);
    return child;
  }

  /** An attribute, or the text of the child of that name. Undefined if it is absent or empty. */
  value(element: XmlElement, name: string): string | undefined {
    return (element.attributes[name] ?? textOf(this.optional(element, name))).trim() || undefined;
  }

  required(element: XmlElement, name: string): string {
    const value = this.value(element, name);
    if (value === undefined) throw this.fault(element, `<${element.local}> has no ${name}`);
    return value;
  }

  count(element: XmlElement, name: string): number | undefined {
    const text = this.value(element, name);
    if (text === undefined || readCount(text)) return readCount(text);
    throw this.fault(
      this.optional(element, name) ?? element,
      `${name} must be a whole number above 0, not "${shown(text)}"`,
    );
  }

  byName(elements: readonly XmlElement[]): Map<string, XmlElement> {
    const named = new Map<string, XmlElement>();
    for (const element of elements) {
      const name = this.required(element, 'name');
      if (named.has(name)) throw this.fault(element, `a second <${element.local}> is named "${shown(name)}"`);
      named.set(name, element);
    }
    return named;
  }

  /** What an element names, by its `name` or by its text. */
  lookUp<T>(reference: XmlElement, known: ReadonlyMap<string, T>, what: string): T {
    const name = this.value(reference, 'name') ?? textOf(reference).trim();
    const found = known.get(name);
    if (found === undefined) throw this.fault(reference, `no ${what} is named "${shown(name)}"`);
    return found;
  }
}

/** Gush names each kind of thing apart, so all but components have their kind in their IRI. */
export const gushId = (...names: readonly string[]): string =>
  `selvedge:/request#${names.map((name) => encodeURIComponent(name)).join('/')}`;
