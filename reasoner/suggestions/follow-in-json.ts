import { applyEdits, findNodeAtLocation, getNodePath, modify, type Node, parseTree } from 'jsonc-parser';
import { localName } from '../../model/names.ts';
import { formatBandwidth } from '../../model/units.ts';
import type { Advice } from './follow-in-graph.ts';

/** Each guess is read back by the caller, which takes time. */
const MOST_GUESSES = 8;

/**
 * Guesses at a short JSON request with the advice typed in, all else left as its author wrote it. The keys of an
 * advice are those of Selvedge's context; a document may define others, so the caller must check what a guess means.
 */
export function* followInJson(text: string, { element, ...values }: Advice): Generator<string> {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const objects = root ? objectsIn(root) : [];
  const textAt = (object: Node, key: string): string | undefined =>
    findNodeAtLocation(object, [key])?.value?.toString();
  const idOf = (object: Node): string | undefined => textAt(object, 'id') ?? textAt(object, '@id');
  const named = objects.filter((object) => localName(idOf(object) ?? '') === localName(element));
  // The request itself and its stitch ports often have no id.
  const unnamed = objects.filter(
    (object) => !idOf(object) && (values.start ? object === root : textAt(object, 'port')),
  );
  const { bandwidth } = values;
  const spellings = bandwidth === undefined ? [values] : [{ ...values, bandwidth: formatBandwidth(bandwidth) }, values];

  for (const object of (named.length > 0 ? named : unnamed).slice(0, MOST_GUESSES)) {
    for (const spelling of spellings) yield Object.entries(spelling).reduce(typeInto(object), text);
  }
}

function objectsIn(node: Node): Node[] {
  const inside = node.children?.flatMap(objectsIn) ?? [];
  return node.type === 'object' ? [node].concat(inside) : inside;
}

/** A new key goes last, spaced like the key before it. */
function typeInto(object: Node): (text: string, entry: [string, unknown]) => string {
  const path = getNodePath(object);
  return (text, [key, value]) => {
    if (value === undefined) return text;
    if (findNodeAtLocation(object, [key])) return applyEdits(text, modify(text, [...path, key], value, {}));
    const last = findNodeAtLocation(parseTree(text) as Node, path)?.children?.at(-1) as Node;
    const gap = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, last.offset - 200), last.offset))?.[0] ?? ' ';
    const offset = last.offset + last.length;
    return applyEdits(text, [{ offset, length: 0, content: `,${gap}"${key}": ${JSON.stringify(value)}` }]);
  };
}
