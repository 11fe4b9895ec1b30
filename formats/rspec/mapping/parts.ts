import { compareText } from '../../../model/collections.ts';
import { type GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { parseXml } from '../../../ontology/xml.ts';
import { writeXml } from '../../../ontology/xml-writer.ts';
import { all, create, type Draft, draftOf, isEmpty, type Name, remove, replace } from './draft.ts';
import type { Reading } from './reading.ts';
import { inTurn, type Rule } from './rule.ts';
import type { Writing } from './writing.ts';

/** Where an element's remainder and its place among its siblings are kept. */
export interface Slots {
  readonly remainder: TermName;
  readonly position: TermName;
}

const CORE: Slots = { remainder: 'sv:rspecRemainder', position: 'sv:rspecPosition' };

/** One kind of resource that an element can describe. */
export interface Shape {
  /** How its parent refers to it. */
  readonly property: TermName;
  readonly type?: TermName;
  /** Whether an element has this shape. Absent means always. */
  matches?(xml: Draft, index: number): boolean;
  /** Whether a resource has this shape. Absent means always. */
  accepts?(id: string, writing: Writing): boolean;
  readonly rules: readonly Rule[];
}

export interface Parts {
  readonly name: Name;
  /** The first that fits is used. An element that none fits stays in its parent's remainder. */
  readonly shapes: readonly Shape[];
  /** Its IRI. The default is the parent's, then the element's name and number. */
  identify?(xml: Draft, reading: Reading): string | undefined;
  readonly slots?: Slots;
}

/** Child elements that each describe a resource of their own. */
export function parts({ name, shapes, identify, slots = CORE }: Parts): Rule {
  const kinds = shapes.map((shape) => ({ ...shape, rule: inTurn(shape.rules) }));
  return {
    read(xml, parent, reading) {
      const children = all(xml, name);
      const understood = children.filter((child, index) => {
        const kind = kinds.find((candidate) => candidate.matches?.(child, index) ?? true);
        if (!kind) return false;
        const wanted = identify?.(child, reading) ?? `${parent}/${child.local}${index === 0 ? '' : index + 1}`;
        const id = reading.mint(wanted, slots === CORE ? '' : slots.remainder);
        if (child.line && !reading.lines.has(id)) reading.lines.set(id, child.line);
        reading.describe(parent, { [kind.property]: id });
        reading.describe(id, { 'rdf:type': kind.type && iri(kind.type), [slots.position]: children[1] && index });
        kind.rule.read(child, id, reading);
        keepRemainder(child, id, reading, slots);
        return true;
      });
      if (understood.length > 0) remove(xml, understood);
    },
    write(xml, parent, writing) {
      const found = new Map<string, { rule: Rule; position: number }>();
      for (const { property, type, accepts, rule } of kinds) {
        const fits = ({ id, termType }: { id: string; termType: string }): boolean =>
          termType !== 'Literal' && !found.has(id) && (accepts?.(id, writing) ?? true);
        for (const { id } of writing.take(parent, property, fits)) {
          if (type) writing.takeType(id, type);
          found.set(id, { rule, position: Number(writing.takeOne(id, slots.position)?.value ?? Infinity) });
        }
      }
      const ordered = [...found].sort(([a, one], [b, other]) => one.position - other.position || compareText(a, b));
      if (ordered.length === 0) return;
      // Namesakes that no shape fitted are still there, and the others go back between them.
      const children = all(xml, name);
      let place = -1;
      for (const [id, { rule, position }] of ordered) {
        const child = remainderOf(create(xml, name), id, writing, slots);
        rule.write(child, id, writing);
        place = Math.max(position, place + 1);
        children.splice(place, 0, child);
      }
      replace(xml, name, children);
    },
  };
}

export function keepRemainder(xml: Draft, id: string, graph: GraphBuilder, slots = CORE): void {
  if (!isEmpty(xml)) graph.describe(id, { [slots.remainder]: literal(writeXml(xml, { fragment: true })) });
}

/** The element `blank`, holding what the graph carries for it. */
export function remainderOf(blank: Draft, id: string, writing: Writing, slots = CORE): Draft {
  const text = writing.takeOne(id, slots.remainder)?.value;
  if (text === undefined) return blank;
  try {
    return { ...draftOf(parseXml({ name: id, text })), uri: blank.uri, local: blank.local };
  } catch (error) {
    const { problem } = error as UnreadableError;
    throw new UnreadableError(writing.name, `the ${slots.remainder} of <${id}> is not XML: ${problem}`);
  }
}
