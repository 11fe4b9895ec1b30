import type * as Sparql from '@traqula/rules-sparql-1-2';
import { SLICES_GRAPH, sliceIri, sliceOfGraph } from '../../../formats/federation-graphs/names.ts';
import type { Slice } from '../../../leasing/slice.ts';
import { type PackedGraph, packGraph } from '../../../ontology/packed-graph.ts';
import { infer } from '../../../reasoner/inference/infer.ts';
import { covers, type Needs, needsOf, needsOfBlock, unionOfNeeds } from '../../../reasoner/sparql/needs.ts';
import { certainIn, isIri, isVariable, nodesIn } from '../../../reasoner/sparql/tree.ts';
import { type Entry, entryGraph, SUMMARY_TERMS } from '../graphs/entry.ts';
import type { GraphChoice, Lack } from '../messages.ts';
import { isRepeatable, type Placed, patternsOf } from './context.ts';
import type { QuadStore } from './quad-store.ts';
import type { Scope } from './scope.ts';

interface Known {
  readonly entry: Entry;
  /** By name, once the slice has been sent. */
  graphs?: readonly (readonly [string, PackedGraph])[];
  /** What the store holds of them. */
  held?: Needs;
}

const NO_TRIPLES: Needs = new Set();
const isInSlices = (id: string): boolean => !SUMMARY_TERMS.has(id);

/**
 * The requests and manifests, which are most of what a server holds and which most queries never read. So the store
 * gets only those slices that a query can reach, and of each only the triples that it can match.
 */
export class SliceGraphs {
  /** By the slice's IRI. */
  readonly #known = new Map<string, Known>();

  /** Queries that lack nothing in any slice, which spares looking at each slice again until one changes. */
  #served = new WeakSet<Sparql.Query>();

  constructor(private readonly quads: QuadStore) {}

  /** An entry that is undefined is removed. */
  list(entries: readonly (readonly [id: string, entry: Entry | undefined])[]): void {
    this.#served = new WeakSet();
    for (const [id, entry] of entries) {
      for (const [name] of this.#known.get(sliceIri(id))?.graphs ?? []) this.quads.remove(name);
      if (entry) this.#known.set(sliceIri(id), { entry });
      else this.#known.delete(sliceIri(id));
    }
    this.quads.patch(
      SLICES_GRAPH,
      entries.map(([id, entry]) => [id, entry ? entryGraph(entry) : []]),
    );
  }

  async receive(slices: readonly Slice[]): Promise<void> {
    const { sliceGraphs } = await import('../graphs/slice.ts');
    for (const slice of slices) {
      const known = this.#known.get(sliceIri(slice.id)) as Known;
      known.graphs = (await sliceGraphs(slice)).map(([name, graph]) => [name, packGraph(infer(graph))]);
    }
  }

  load({ ids, needs }: Lack): void {
    const unions = new Map<Needs | undefined, Needs>();
    for (const id of ids) {
      const known = this.#known.get(sliceIri(id)) as Known;
      const { graphs = [], held } = known;
      for (const [name, graph] of graphs) this.quads.add(name, graph, needs, held);
      known.held = unions.get(held) ?? unionOfNeeds([needs, held ?? NO_TRIPLES]);
      unions.set(held, known.held);
    }
  }

  /** What must be loaded before the graphs that a query has chosen can be merged. */
  lackOfChoice(query: Sparql.Query, { defaultGraphs, namedGraphs }: GraphChoice): Lack | undefined {
    const needs = query.subType === 'describe' ? 'everything' : needsOf(query);
    return this.#lack(this.#among([...defaultGraphs, ...namedGraphs]), needs);
  }

  /** What the first pattern that lacks anything must have. The patterns before it may tell which slices it reads. */
  lackOf(query: Sparql.Query, scope: Scope): Lack | undefined {
    if (this.#known.size === 0 || this.#served.has(query)) return undefined;
    const all = [...this.#known.values()];
    if (query.subType === 'describe') return this.#lack(all, 'everything');
    const { inDefault, inGraphs, whole } = readingsOf(query);
    const unusual = all.filter(({ entry }) => entry.statesSummaryTerms);
    const lack = this.#lack(unusual, whole) ?? (inDefault && this.#lack(all, inDefault));
    if (lack) return lack;
    let isServed = true;
    for (const [clause, needs] of inGraphs) {
      const anywhere = this.#lack(all, needs);
      if (!anywhere) continue;
      const names = namesOf(clause, query, scope);
      const lack = names ? this.#lack(this.#among(names), needs) : anywhere;
      if (lack) return lack;
      isServed = false;
    }
    if (isServed) this.#served.add(query);
    return undefined;
  }

  #among(graphNames: readonly string[]): Known[] {
    return [...new Set(graphNames.map(sliceOfGraph))].flatMap((slice) => this.#known.get(slice ?? '') ?? []);
  }

  #lack(slices: readonly Known[], needs: Needs): Lack | undefined {
    const lacking = slices.filter(({ held }) => !held || !covers(held, needs));
    const idsOf = (some: readonly Known[]): string[] => some.map(({ entry }) => entry.id);
    if (lacking.length === 0) return undefined;
    return { needs, ids: idsOf(lacking), unsent: idsOf(lacking.filter(({ graphs }) => !graphs)) };
  }
}

type GraphClause = NonNullable<Placed['graph']>;

/** What a query can match in slices: through the default graph, if anything, and through each GRAPH clause in turn. */
interface Readings {
  readonly inDefault: Needs | undefined;
  readonly inGraphs: readonly (readonly [GraphClause, Needs])[];
  /** All that it can match anywhere. */
  readonly whole: Needs;
}

const readings = new WeakMap<Sparql.Query, Readings>();

function readingsOf(query: Sparql.Query): Readings {
  const known = readings.get(query);
  if (known) return known;
  const placed = [...patternsOf(query)];
  const needsIn = (clause: Sparql.Pattern | undefined): Needs =>
    unionOfNeeds(
      placed.flatMap(({ pattern, graph }) =>
        pattern.subType === 'bgp' && graph?.pattern === clause ? [needsOfBlock(pattern, isInSlices)] : [],
      ),
    );
  const inDefault = needsIn(undefined);
  const clauses = placed.filter((part): part is GraphClause => part.pattern.subType === 'graph');
  const found = {
    inDefault: covers(NO_TRIPLES, inDefault) ? undefined : inDefault,
    inGraphs: clauses
      .filter(({ pattern }) => canMatchSlices(pattern))
      .map((clause) => [clause, needsIn(clause.pattern)] as const),
    whole: needsOf(query),
  };
  readings.set(query, found);
  return found;
}

function canMatchSlices({ name, patterns }: Sparql.PatternGraph): boolean {
  if (isIri(name as Sparql.Term) && URL.canParse(name.value)) return sliceOfGraph(name.value) !== undefined;
  const required = nodesIn(
    patterns.filter(({ subType }) => subType === 'bgp'),
    'triple',
  );
  return required.every(({ predicate, object }) =>
    [predicate, object].filter(isIri).every(({ value }) => isInSlices(value)),
  );
}

/** The graphs that a clause can show in the answer. Undefined if it may be any. */
function namesOf({ pattern: { name }, before }: GraphClause, query: Sparql.Query, scope: Scope): string[] | undefined {
  if (!isVariable(name)) return URL.canParse(name.value) ? [name.value] : undefined;
  if (!certainIn(before.filter(isRepeatable)).has(name.value)) return undefined;
  return scope.valuesBefore(query, before, [name.value]).map((row) => row[name.value]?.value ?? '');
}
