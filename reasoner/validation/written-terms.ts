import { readFileSync } from 'node:fs';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { DataFactory } from 'n3';
import { addTo } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { Graph, Origins } from '../../ontology/description.ts';
import { GraphIndex } from '../../ontology/graph-index.ts';
import type { Path } from '../../ontology/json.ts';
import { packageFile } from '../../ontology/package-file.ts';
import { term } from '../../ontology/terms.ts';

/*
 * Validation sees the long form, in which an end is `circuit-port-2` and its tags are `sv:tags`. Someone who wrote the
 * short JSON form has seen neither name. So a message is put back into their keys, and given the line of their value.
 */

/** Follows resources through `expand`, which names blank ones and moves what is said of an end to its interface. */
export function expandedWithOrigins(
  graph: Graph,
  origins: Origins | undefined,
  expand: (graph: Graph) => Graph,
): { graph: Graph; origins: Origins | undefined } {
  const blanks = [...(origins?.paths ?? [])].filter(([id]) => id.startsWith('_:'));
  if (!origins || blanks.length === 0 || graph.length === 0) return { graph: expand(graph), origins };
  const mark = term('sv:origin');
  const { blankNode, literal, quad } = DataFactory;
  const marked = expand(graph.concat(blanks.map(([id]) => quad(blankNode(id.slice(2)), mark, literal(id)))));
  const paths = new Map(origins.paths);
  const marks = marked.filter(({ predicate }) => predicate.id === mark.id);
  for (const { subject, object } of marks) paths.set(subject.id, origins.paths.get(object.value) as Path);
  // A stitch port is written as one object, and becomes a device and its interface.
  const devices = marked.filter(({ object }) => object.id === term('topology:Device').id);
  const index = new GraphIndex(devices.length > 0 ? marked : []);
  for (const { subject } of devices) {
    const path = paths.get(index.resource(subject.id, 'topology:hasInterface') ?? '');
    if (path && !paths.has(subject.id)) paths.set(subject.id, path);
  }
  return { graph: marked.filter(({ predicate }) => predicate.id !== mark.id), origins: { ...origins, paths } };
}

let keysByTerm: Map<string, string[]> | undefined;

/** The keys of the short form that stand for a term, such as `layer:bandwidth`. */
function keysFor(name: string): readonly string[] {
  if (!keysByTerm) {
    keysByTerm = new Map();
    const context: Record<string, string | { '@id': string }> = JSON.parse(
      readFileSync(packageFile('ontology/context.jsonld'), 'utf8'),
    )['@context'];
    for (const [key, meaning] of Object.entries(context))
      addTo(keysByTerm, typeof meaning === 'object' ? meaning['@id'] : meaning, key);
  }
  return keysByTerm.get(name) ?? [];
}

/** A term with its prefix, or a name as a message shows it. What is in quotes or brackets is the writer's already. */
const WORD = /"[^"]*"|<[^>]*>|[^\s"<>,()]*[^\s"<>,().:;']/g;

/** The names that expansion makes up, such as `node0` or `lan-web`. None of them is a number or a plain word. */
const MINTED = /#(?:[a-z]+\d+|[^/]+-[^/]+|reservation)(?:\/interface)?$/;

class WrittenTerms {
  readonly #root: Node | undefined;
  readonly #lineStarts: number[];
  /** By the name that a message shows, the objects that have no name of their writer's. */
  readonly #unnamed = new Map<string, Path>();
  /** By name, where a modify request speaks of an element of the slice: its changes, or its place in `remove`. */
  readonly #changed = new Map<string, Node[]>();

  constructor(private readonly origins: Origins) {
    this.#root = parseTree(origins.text, [], { allowTrailingComma: true });
    this.#lineStarts = Array.from(origins.text.matchAll(/^/gm), ({ index }) => index);
    for (const [id, path] of origins.paths) {
      if (MINTED.test(id) && this.#nameAt(path) === undefined) this.#unnamed.set(localName(id), path);
    }
    for (const key of ['changes', 'remove']) {
      const listed = this.#at([key]);
      for (const item of listed?.type === 'array' ? (listed.children ?? []) : listed ? [listed] : []) {
        const { value } = findNodeAtLocation(item, ['subject']) ?? item;
        if (typeof value === 'string') addTo(this.#changed, localName(value), item);
      }
    }
  }

  restate<T extends Reason>(reason: T): T {
    const [path, rest] = this.#pathOf(reason.element);
    const object = path ? this.#at(path) : this.#changeBehind(reason);
    const named: Node[] = [];
    const keyed = (keys: readonly string[]): string | undefined => {
      const key = keys.find((each) => object && findNodeAtLocation(object, [each]));
      if (key !== undefined) named.push(findNodeAtLocation(object as Node, [key]) as Node);
      return key && `"${key}"`;
    };
    const reword = (word: string, offset: number, text: string): string => {
      if (word === 'reservation' && /\b(?:the|a|its) $/i.test(text.slice(Math.max(0, offset - 5), offset))) return word;
      // The long form of a key, such as `start`, is a resource that is named after the key.
      if (/^[a-z][a-z\d]*:[a-z]\w*$/i.test(word))
        return keyed([...keysFor(word), ...(word.startsWith('time:') ? rest : [])]) ?? word;
      const own =
        this.#unnamed.get(word) ?? this.#unnamed.get(word.replace(/\/(term|address|tag|interface|image)\b.*/, ''));
      return own ? this.#label(own) : word;
    };
    const message = reason.message.replace(WORD, reword).replace(/^the /, 'The ');
    const { suggestion } = reason;
    const place = object && (this.#quotedIn(named[0] ?? object, reason.message) ?? named[0] ?? object);
    return {
      ...reason,
      message,
      ...(suggestion && { suggestion: { ...suggestion, message: suggestion.message.replace(WORD, reword) } }),
      ...(place && { line: this.#lineOf(place) }),
    };
  }

  #at(path: Path): Node | undefined {
    return this.#root && findNodeAtLocation(this.#root, [...path]);
  }

  #lineOf({ offset }: Node): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** What a short form implies is named after the thing that states it. The rest of its name is given too. */
  #pathOf(element: string): [Path | undefined, string[]] {
    const steps = element.split('/');
    for (let length = steps.length; length > Math.max(0, steps.length - 4); length--) {
      const path = this.origins.paths.get(steps.slice(0, length).join('/'));
      if (path) return [path, steps.slice(length).reverse()];
    }
    return [undefined, []];
  }

  /** Of several changes to one element, the one that sets what the message names. */
  #changeBehind({ element, message }: Reason): Node | undefined {
    const changes = this.#changed.get(localName(element)) ?? [];
    const keys = (message.match(WORD) ?? []).flatMap(keysFor);
    return changes.find((change) => keys.some((key) => findNodeAtLocation(change, [key]))) ?? changes[0];
  }

  #nameAt(path: Path): string | undefined {
    const object = this.#at(path);
    const stated = ['id', '@id', 'name'].map((key) => object && findNodeAtLocation(object, [key])?.value);
    const name = stated.find((value) => typeof value === 'string' && !value.startsWith('_:'));
    return name && localName(name);
  }

  /** Such as `circuit.connects[1]`: the way to an object from the nearest one that has a name. */
  #label(path: Path): string {
    let start = path.length;
    while (start > 0 && this.#nameAt(path.slice(0, start)) === undefined) start--;
    const steps = path.slice(start).map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    const owner = start > 0 ? this.#nameAt(path.slice(0, start)) : '';
    return `${owner}${steps.join('')}`.replace(/^\./, '') || 'the request';
  }

  /** The longest value in an object that the message repeats. Objects with ids of their own are not looked into. */
  #quotedIn(object: Node, message: string): Node | undefined {
    const words = new Set(Array.from(message.matchAll(WORD), ([word]) => word.replace(/^["<]|[">]$/g, '')));
    let best: Node | undefined;
    const visit = (node: Node, depth: number): void => {
      const [key, value] = node.children ?? [];
      if (node.type === 'property') {
        if (value && !['id', '@id', 'name'].includes(key?.value)) visit(value, depth);
      } else if (node.children) {
        const isOther = node.type === 'object' && node !== object && (depth > 1 || findNodeAtLocation(node, ['id']));
        for (const child of isOther ? [] : node.children) visit(child, depth + (node.type === 'object' ? 1 : 0));
      } else if (node.length > (best?.length ?? 0)) {
        const text = `${node.value}`.trim();
        // A message has numbers of its own, so one counts only under a key that the message names.
        const mayCount = node.type === 'string' ? !/^\d+$/.test(text) || depth === 0 : depth === 0;
        if (mayCount && [text, localName(text), text.replace(/\/\d+$/, '')].some((each) => words.has(each)))
          best = node;
      }
    };
    visit(object, 0);
    return best;
  }
}

const prepared = new WeakMap<Origins, WrittenTerms>();

/** A reason in the keys and names of the short JSON form, with the line of the value at fault. */
export function inWrittenTerms<T extends Reason>(reason: T, origins: Origins): T {
  const terms = prepared.get(origins) ?? new WrittenTerms(origins);
  prepared.set(origins, terms);
  return terms.restate(reason);
}
