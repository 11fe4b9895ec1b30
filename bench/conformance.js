// The W3C's SPARQL 1.1 evaluation tests, put to the endpoint's engine. Give it a checkout of w3c/rdf-tests.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DOMParser } from '@xmldom/xmldom';
import { Parser, Store } from 'n3';
import { defaultGraph, namedNode } from 'oxigraph';
import { querySettings } from '../dist/service/sparql/settings.js';
import { answer } from '../dist/service/sparql/worker/answer.js';
import { QuadStore } from '../dist/service/sparql/worker/quad-store.js';
import { SliceGraphs } from '../dist/service/sparql/worker/slice-graphs.js';

const [checkout, ...only] = process.argv.slice(2);
if (!checkout) throw new Error('Usage: node bench/conformance.js RDF-TESTS [SUITE...]');
const SUITES = `aggregates bind bindings cast construct csv-tsv-res exists functions grouping json-res negation
  project-expression property-path subquery`.split(/\s+/);
const MF = 'http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#';
const QT = 'http://www.w3.org/2001/sw/DataAccess/tests/test-query#';
const RS = 'http://www.w3.org/2001/sw/DataAccess/tests/result-set#';
const XSD = 'http://www.w3.org/2001/XMLSchema#';
const NUMERIC = /#(integer|decimal|float|double|int|long|short|byte|\w+Integer|unsigned\w+)$/;

const read = (url) => readFileSync(new URL(url), 'utf8');
const graphAt = (url) => new Store(new Parser({ baseIRI: url }).parse(read(url)));

/** The store keeps values, not spellings, so numbers and truth values are compared by value. */
function cell({ type, value, datatype = `${XSD}string`, 'xml:lang': language }) {
  if (type !== 'literal') return type === 'bnode' ? `_:${value}` : `<${value}>`;
  if (language) return `"${value}"@${language.toLowerCase()}`;
  if (NUMERIC.test(datatype)) return `${Number(value)} ${/#(decimal|float|double)$/.exec(datatype)?.[1] ?? 'integer'}`;
  return datatype === `${XSD}boolean` ? `${value === 'true' || value === '1'}` : `"${value}"^^${datatype}`;
}
const TYPES = { NamedNode: 'uri', BlankNode: 'bnode', Literal: 'literal' };
const cellOfTerm = ({ termType, value, datatype, language }) =>
  cell({ type: TYPES[termType], value, datatype: datatype?.value, 'xml:lang': language });
const rowsOfGraph = (quads) =>
  [...quads].map(({ subject, predicate, object }) => ({ ...[subject, predicate, object].map(cellOfTerm) }));
const mapValues = (row, change) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, change(value)]));

const READERS = {
  json(text) {
    const { boolean, results } = JSON.parse(text);
    return results?.bindings.map((row) => mapValues(row, cell)) ?? [{ answer: `${boolean}` }];
  },
  xml(text) {
    const all = (node, name) => [...node.getElementsByTagName(name)];
    const root = new DOMParser().parseFromString(text, 'text/xml');
    const entry = (binding) => {
      const [term] = all(binding, '*');
      const [datatype, language] = ['datatype', 'xml:lang'].map((name) => term.getAttribute(name) ?? undefined);
      return [
        binding.getAttribute('name'),
        cell({ type: term.tagName, value: term.textContent, datatype, 'xml:lang': language }),
      ];
    };
    const truth = all(root, 'boolean').map(({ textContent }) => ({ answer: textContent.trim() }));
    return truth.concat(all(root, 'result').map((row) => Object.fromEntries(all(row, 'binding').map(entry))));
  },
  csv: (text) =>
    tableRows(text, /,(?=(?:[^"]*"[^"]*")*[^"]*$)/, (value) =>
      Number.isNaN(Number(value)) ? value : `${Number(value)}`,
    ),
  tsv: (text) =>
    tableRows(text, '\t', (value) =>
      cellOfTerm(new Parser({ blankNodePrefix: '' }).parse(`<x:s> <x:p> ${value} .`)[0].object),
    ),
  ntriples: (text) => rowsOfGraph(new Store(new Parser().parse(text))),
};

function tableRows(text, separator, cellOf) {
  const [names, ...rows] = text.split(/\r?\n/).flatMap((line) => (line ? [line.split(separator)] : []));
  return rows.map((row) =>
    Object.fromEntries(row.flatMap((value, i) => (value ? [[names[i] ?? i, cellOf(value)]] : []))),
  );
}

/** The format to ask for, and the rows that it should give. */
function expectedAt(url) {
  const format = { srj: 'json', srx: 'xml', csv: 'csv', tsv: 'tsv' }[url.split('.').at(-1)];
  if (format) return [format, READERS[format](read(url))];
  const graph = graphAt(url);
  if (graph.countQuads(null, null, `${RS}ResultSet`) === 0) return ['ntriples', rowsOfGraph(graph)];
  const objects = (subject, name) => graph.getObjects(subject, RS + name);
  const entry = (binding) => [objects(binding, 'variable')[0].value, cellOfTerm(objects(binding, 'value')[0])];
  const truth = objects(null, 'boolean').map(({ value }) => ({ answer: value }));
  return [
    'json',
    truth.concat(objects(null, 'solution').map((row) => Object.fromEntries(objects(row, 'binding').map(entry)))),
  ];
}

/** Whether the rows are the same, in any order, once blank nodes are renamed one to one. */
function areSame([row, ...rest], others, names = new Map()) {
  if (!row) return others.length === 0;
  const isGround = !Object.values(row).some((value) => value.startsWith('_:'));
  for (const [i, other] of others.entries()) {
    const renamed = new Map(names);
    const fits = ([key, value]) => {
      if (!value.startsWith('_:') || !other[key]?.startsWith('_:')) return value === other[key];
      if (!renamed.has(value) && ![...renamed.values()].includes(other[key])) renamed.set(value, other[key]);
      return renamed.get(value) === other[key];
    };
    if (Object.keys(row).length !== Object.keys(other).length || !Object.entries(row).every(fits)) continue;
    if (areSame(rest, others.toSpliced(i, 1), renamed)) return true;
    if (isGround) return false;
  }
  return false;
}

async function faultOf(manifest, test) {
  const [action] = manifest.getObjects(test, `${MF}action`);
  const urls = (name) => manifest.getObjects(action, QT + name).map(({ value }) => value);
  const quads = new QuadStore();
  const load = (url, to_graph_name) =>
    quads.store.load(read(url), { format: url.endsWith('.rdf') ? 'rdf' : 'ttl', base_iri: url, to_graph_name });
  for (const url of urls('data')) load(url, defaultGraph());
  for (const url of urls('graphData')) {
    quads.patch(url, []);
    load(url, namedNode(url));
  }
  const [format, expected] = expectedAt(manifest.getObjects(test, `${MF}result`)[0].value);
  const [name] = urls('query');
  const question = { name, text: `BASE <${name}> ${read(name)}`, settings: querySettings() };
  const { text } = await answer(
    { quads, slices: new SliceGraphs(quads) },
    { ...question, formats: { table: format, graph: format } },
  );
  const rows = READERS[format](text);
  return areSame(rows, expected) ? undefined : `got ${JSON.stringify(rows)}\n  not ${JSON.stringify(expected)}`;
}

let [passed, total] = [0, 0];
for (const suite of only.length > 0 ? only : SUITES) {
  const manifest = graphAt(pathToFileURL(join(resolve(checkout), 'sparql/sparql11', suite, 'manifest.ttl')).href);
  const tests = ['QueryEvaluationTest', 'CSVResultFormatTest'].flatMap((type) => manifest.getSubjects(null, MF + type));
  for (const test of tests) {
    const fault = await faultOf(manifest, test).catch(({ message }) => message);
    total++;
    if (fault) console.log(`${suite} ${test.value.split('#')[1]}: ${fault.slice(0, 900)}`);
    else passed++;
  }
}
console.log(`${passed} of ${total} pass`);
