import { sortedSet } from '../../../model/collections.ts';
import { literal } from '../../../ontology/graph-builder.ts';
import type { TermName } from '../../../ontology/terms.ts';
import { all, create, type Draft, type Name, replace } from './draft.ts';
import type { Reading } from './reading.ts';
import { fact, type Rule } from './rule.ts';
import type { Writing } from './writing.ts';

/** Child elements that each name one value of a property. */
export interface List {
  readonly name: Name;
  readonly attribute: string;
  /** Equal for two spellings of one value. */
  normalise?(text: string): string;
  state(id: string, text: string, reading: Reading): void;
  find(id: string, writing: Writing): string[];
}

export function list({ name, attribute, normalise = (text) => text, state, find }: List): Rule {
  const textOf = (child: Draft): string | undefined => {
    const text = child.attributes[attribute];
    return text === undefined ? undefined : normalise(text);
  };
  const sorted = (texts: string[]): string[] | undefined => (texts.length > 0 ? sortedSet(texts) : undefined);
  return fact<string[]>({
    children: [name],
    get: (xml) => sorted(all(xml, name).flatMap((child) => textOf(child) ?? [])),
    put(xml, texts = []) {
      const present = new Map(all(xml, name).map((child) => [textOf(child), child]));
      replace(
        xml,
        name,
        texts.map((text) => present.get(text) ?? create(xml, name, { [attribute]: text })),
      );
    },
    state(id, texts, reading) {
      for (const text of texts) state(id, text, reading);
    },
    find: (id, writing) => sorted(find(id, writing).map(normalise)),
  });
}

/** A list of other elements of the document, of one kind, by `client_id`. One that does not exist is still named. */
export function references(name: Name, property: TermName, kind: 'node' | 'interface', otherwise?: 'link'): Rule {
  return list({
    name,
    attribute: 'client_id',
    state: (id, clientId, reading) =>
      reading.later(() => {
        const known = reading.named(kind, clientId) ?? (otherwise && reading.named(otherwise, clientId));
        reading.describe(id, { [property]: known ?? missing(kind, clientId, id, reading) });
      }),
    find: (id, writing) => writing.take(id, property).map((target) => writing.clientId(target.id)),
  });
}

function missing(kind: string, clientId: string, referrer: string, reading: Reading): string {
  const id = reading.name(kind, clientId, reading.mint(reading.iriOf(clientId)));
  reading.lines.set(id, reading.lines.get(referrer) ?? 1);
  return reading.describe(id, {
    'sv:clientId': id === reading.iriOf(clientId) && clientId ? undefined : literal(clientId),
  });
}
