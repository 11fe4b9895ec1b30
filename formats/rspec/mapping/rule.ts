import { iri, type TermName } from '../../../ontology/terms.ts';
import { type Draft, draftOf, edit, ensure, fingerprint, first, isEmpty, isNamed, type Name, remove } from './draft.ts';
import type { Reading } from './reading.ts';
import type { Writing } from './writing.ts';

/**
 * One row of the mapping, for both directions. `read` states in the graph what it understands of an element and takes
 * that out of the element; `write` puts it back from the graph. What no rule takes is the element's remainder.
 */
export interface Rule {
  read(xml: Draft, id: string, reading: Reading): void;
  write(xml: Draft, id: string, writing: Writing): void;
}

/** Writing undoes reading, so it runs last to first: either way, a rule sees what later rows are about. */
export function inTurn(rules: readonly Rule[]): Rule {
  const reversed = rules.toReversed();
  return {
    read(xml, id, reading) {
      for (const rule of rules) rule.read(xml, id, reading);
    },
    write(xml, id, writing) {
      for (const rule of reversed) rule.write(xml, id, writing);
    },
  };
}

/** A value, as plain data, and the places that it has in an element and in a graph. */
export interface Fact<Value> {
  /** The children that `get` and `put` look at. */
  readonly children?: readonly Name[];
  get(xml: Draft): Value | undefined;
  put(xml: Draft, value: Value | undefined): void;
  state(id: string, value: Value, reading: Reading): void;
  find(id: string, writing: Writing): Value | undefined;
}

/**
 * Maps a fact. Where the RSpec spells it otherwise than `put` would (`100Mbps`, `m1.small`), the spelling stays in the
 * remainder, and is written again for as long as it means what the graph says.
 */
export function fact<Value>({ children = [], get, put, state, find }: Fact<Value>): Rule {
  const update = (xml: Draft, value: Value | undefined): void => {
    if (JSON.stringify(get(xml)) !== JSON.stringify(value)) put(xml, value);
  };
  return {
    read(xml, id, reading) {
      const value = get(xml);
      if (value === undefined) return;
      state(id, value, reading);
      // A trial on a copy: take the value out and put it back. If that changes nothing, the XML need not be kept.
      const view = {
        ...xml,
        children: xml.children.filter((child) => children.some((name) => isNamed(child, name, xml))),
      };
      const trial = draftOf(view);
      put(trial, undefined);
      update(trial, value);
      if (fingerprint(trial) === fingerprint(view)) put(xml, undefined);
    },
    write: (xml, id, writing) => update(xml, find(id, writing)),
  };
}

/** Rules for a child element that says more about the same resource. */
export function within(name: Name, rules: readonly Rule[]): Rule {
  const inner = inTurn(rules);
  return {
    read(xml, id, reading) {
      if (first(xml, name)) edit(xml, name, (child) => inner.read(child, id, reading));
    },
    write: (xml, id, writing) => edit(xml, name, (child) => inner.write(child, id, writing)),
  };
}

/** As `within`, for a child whose mere presence tells what the resource is. */
export function marked(name: Name, rules: readonly Rule[]): Rule {
  const inner = inTurn(rules);
  return {
    read(xml, id, reading) {
      const child = ensure(xml, name);
      inner.read(child, id, reading);
      if (isEmpty(child)) remove(xml, [child]);
    },
    write: (xml, id, writing) => inner.write(ensure(xml, name), id, writing),
  };
}

/** Rules for the same element that are about another resource, the value of `property`. */
export function through(property: TermName, type: TermName, rules: readonly Rule[]): Rule {
  const inner = inTurn(rules);
  return {
    read(xml, id, reading) {
      const value = `${id}/${property.slice(property.indexOf(':') + 1)}`;
      const stated = reading.quads.length;
      inner.read(xml, value, reading);
      if (reading.quads.length === stated) return;
      reading.describe(id, { [property]: reading.describe(value, { 'rdf:type': iri(type) }) });
    },
    write(xml, id, writing) {
      const value = writing.takeOne(id, property)?.id ?? '';
      writing.takeType(value, type);
      inner.write(xml, value, writing);
    },
  };
}

/** A triple that the element stands for without saying so. */
export function implied(property: TermName, object: string): Rule {
  return {
    read: (_, id, reading) => void reading.describe(id, { [property]: object }),
    write: (_, id, writing) => void writing.take(id, property, (stated) => stated.id === object),
  };
}
