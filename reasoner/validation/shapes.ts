import { createRequire } from 'node:module';
import { parse } from 'node:path';
import type { Term } from '@rdfjs/types';
import type * as Sparql from '@traqula/rules-sparql-1-2';
import { DataFactory, Store } from 'n3';
import type SHACLValidator from 'rdf-validate-shacl';
import { reachable } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { type PackedGraph, packGraph, unpackGraph } from '../../ontology/packed-graph.ts';
import { iri } from '../../ontology/terms.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { writeQuery } from '../sparql/parse.ts';
import { QUERY_PREFIXES } from '../sparql/prefixes.ts';
import { repaired } from '../sparql/repair.ts';
import { certainIn, group, mapTree, named, values, variablesIn } from '../sparql/tree.ts';
import type { RuleSubject } from './check.ts';
import type { Finding } from './findings.ts';
import { shown } from './names.ts';
import { readRuleQuery } from './rule-queries.ts';
import { faultIn, SH, type Stated } from './shape-faults.ts';

/** An operator's file of SHACL shapes. */
export interface Shapes {
  readonly form: 'shapes';
  readonly file: string;
  readonly subjects: readonly RuleSubject[];
  readonly graph: PackedGraph;
  /** The library leaves `sh:sparql` to us, so those constraints are kept apart from the graph that it is given. */
  readonly selects: readonly { readonly shape: string; readonly constraint: string; readonly tree: Sparql.Query }[];
}

const TARGETS = ['targetClass', 'targetNode', 'targetSubjectsOf', 'targetObjectsOf'];

function statedIn(graph: Graph): Stated {
  const stated = new Map(
    graph.map(({ subject, predicate, object }) => [`${subject.id} ${predicate.id}`, object.value]),
  );
  return (id, name) => stated.get(`${id} ${SH}${name}`);
}

export function shapesOf({ name: file, graph, lines }: Description, subjects: readonly RuleSubject[]): Shapes {
  const refuse = (problem: string, about?: string): never => {
    throw new UnreadableError(file, problem, lines?.get(about ?? ''));
  };
  const stated = statedIn(graph);
  for (const quad of graph) {
    const fault = faultIn(quad, stated);
    if (fault) refuse(fault, nearestNamed(quad.subject.id, graph));
  }
  // A shape that is also a class has that class as its target.
  const classes = new Set(
    graph.filter(({ object }) => object.id === iri('rdfs:Class')).map(({ subject }) => subject.id),
  );
  const isTargeted = (id: string): boolean => TARGETS.some((target) => stated(id, target)) || classes.has(id);
  if (!graph.some(({ subject, predicate }) => predicate.id.startsWith(SH) && isTargeted(subject.id)))
    refuse('it holds no SHACL shape with a target, such as sh:targetClass');

  const declared = graph.filter(({ predicate }) => predicate.id === `${SH}prefix`);
  const prefixes = Object.fromEntries(
    declared.map(({ subject, object }) => [object.value, stated(subject.id, 'namespace') ?? '']),
  );
  const isSelect = ({ predicate }: Graph[number]): boolean => predicate.id === `${SH}sparql`;
  const selects = graph.filter(isSelect).map(({ subject: { id: shape }, object: { id: constraint } }) => {
    if (!isTargeted(shape) || stated(shape, 'path'))
      refuse('sh:sparql is supported on node shapes that have a target', shape);
    const text = stated(constraint, 'select') ?? refuse('sh:sparql needs sh:select', shape);
    const { tree } = readRuleQuery(`${file}, in sh:select`, text, { ...QUERY_PREFIXES, ...prefixes });
    const columns = 'variables' in tree ? tree.variables : [];
    if (!columns.some(({ type }) => type === 'wildcard') && !variablesIn(columns).has('this'))
      refuse('sh:select must select $this', shape);
    return { shape, constraint, tree };
  });
  const shapes: Shapes = {
    form: 'shapes',
    file,
    subjects,
    graph: packGraph(graph.filter((quad) => !isSelect(quad))),
    selects,
  };
  violationsOf(shapes, new Store(), () => []);
  return shapes;
}

/** Each file of shapes is checked against the same copy of a document. */
const copies = new WeakMap<FactStore, Store>();

export function applyShapes(shapes: Shapes, store: FactStore): Finding[] {
  const data = copies.get(store) ?? new Store(store.graph());
  copies.set(store, data);
  return violationsOf(shapes, data, (query) => store.select(query));
}

const require = createRequire(import.meta.url);
const prepared = new WeakMap<Shapes, { validator: SHACLValidator; graph: Graph; stated: Stated }>();

function prepare(shapes: Shapes): NonNullable<ReturnType<typeof prepared.get>> {
  if (prepared.has(shapes)) return prepared.get(shapes) as ReturnType<typeof prepare>;
  const Validator: typeof SHACLValidator = require('rdf-validate-shacl').default;
  const graph = unpackGraph(shapes.graph);
  prepared.set(shapes, { validator: new Validator(new Store([...graph])), graph, stated: statedIn(graph) });
  return prepare(shapes);
}

const idOf = ({ termType, value }: Term): string => (termType === 'BlankNode' ? `_:${value}` : value);

function violationsOf(shapes: Shapes, data: Store, select: FactStore['select']): Finding[] {
  const { validator, graph, stated } = prepare(shapes);
  const codes = new Map<string, string>();
  const finding = (shape: string, element: string, message: string): Finding => {
    const code = codes.get(shape) ?? codeOf(shape, graph, shapes.file);
    codes.set(shape, code);
    const isError = (stated(shape, 'severity') ?? `${SH}Violation`) === `${SH}Violation`;
    return { severity: isError ? 'error' : 'warning', code, message, element };
  };
  const filled = (message: string, row: Readonly<Record<string, string | undefined>>): string =>
    message.replace(/\{[?$](\w+)\}/g, (_, name: string) => shown(row[name] ?? '?'));
  try {
    // The library's own `validate` is asynchronous only for the sake of owl:imports, which we never follow.
    validator.$data = validator.factory.clownface({ dataset: data });
    validator.validationEngine.validateAll(validator.$data);
    const core = validator.validationEngine.getReport().results.map((result) => {
      const { focusNode, path, value, message, sourceConstraintComponent } = result;
      const shape = idOf(result.sourceShape);
      const row = { this: focusNode.value, value: value?.value, path: path?.value };
      const constraint = localName(sourceConstraintComponent.value).replace('ConstraintComponent', '').toLowerCase();
      const where = `{$this}${path?.termType === 'NamedNode' ? ', {$path}' : ''}${value && !value.equals(focusNode) ? ' {$value}' : ''}`;
      const english = message.find((text) => 'language' in text && /^(en\b|$)/i.test(text.language));
      const problem = (english ?? message[0])?.value ?? `It does not satisfy sh:${constraint}`;
      return finding(shape, focusNode.value, filled(stated(shape, 'message') ? problem : `${where}: ${problem}.`, row));
    });
    const isOff = (id: string): boolean => stated(id, 'deactivated') === 'true';
    const selected = shapes.selects.flatMap(({ shape, constraint, tree }) => {
      if (isOff(shape) || isOff(constraint)) return [];
      const targets = validator.shapesGraph.getShape(termOf(shape)).getTargetNodes(validator.$data);
      const focus = values(
        ['this'],
        targets.map(({ value }) => ({ this: named(value) })),
      );
      const message = [constraint, shape].map((id) => stated(id, 'message')).find(Boolean);
      return select(writeQuery(repaired(withFocus(tree, focus)))).flatMap((row) =>
        row.this === undefined
          ? []
          : finding(shape, row.this, filled(message ?? '{$this} breaks a SPARQL constraint.', row)),
      );
    });
    return core.concat(selected);
  } catch (error) {
    throw new UnreadableError(shapes.file, `a shape failed: ${(error as Error).message}`);
  }
}

const termOf = (id: string): Term =>
  id.startsWith('_:') ? DataFactory.blankNode(id.slice(2)) : DataFactory.namedNode(id);

/** The name of the shape, or of the nearest named shape around it, in kebab-case; or else that of the file. */
function codeOf(shape: string, graph: Graph, file: string): string {
  const name = nearestNamed(shape, graph);
  const words = (name ? localName(name) : parse(file).name).replace(/([a-z\d])([A-Z])/g, '$1-$2').toLowerCase();
  return words.match(/[a-z\d]+/g)?.join('-') ?? 'shape';
}

function nearestNamed(shape: string, graph: Graph): string | undefined {
  const around = reachable([shape], (id) =>
    graph.filter(({ object }) => object.id === id).map(({ subject }) => subject.id),
  );
  return [...around].find((id) => !id.startsWith('_:'));
}

/** SHACL binds `$this` before the query runs. So each group that only tests it, and does not match it, is given it too. */
function withFocus(query: Sparql.Query, focus: Sparql.Pattern): Sparql.Query {
  const onlyTestsFocus = (patterns: readonly Sparql.Pattern[]): boolean =>
    !certainIn(patterns).has('this') && patterns.some((part) => 'expression' in part && variablesIn(part).has('this'));
  const patterns = mapTree(query.where?.patterns ?? [], (node) =>
    node.type === 'pattern' && node.subType === 'group' && onlyTestsFocus(node.patterns)
      ? group(focus, ...node.patterns)
      : node,
  );
  return { ...query, where: group(focus, ...patterns) };
}
