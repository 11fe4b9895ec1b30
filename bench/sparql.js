// The cookbook on the real federation, or on as many copies of it as the argument says,
// beside Comunica over an n3 store of the same graphs.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { QueryEngine } from '@comunica/query-sparql';
import { DataFactory, Parser, Store } from 'n3';
import { cookbook, isDenial, LOCAL_OPERATOR, readDescription, Service, writeRdf } from '../dist/api/index.js';
import { QUERY_PREFIXES } from '../dist/reasoner/sparql/prefixes.js';
import { readSources } from '../dist/service/files.js';

const SIZES = process.argv[2] ? [Number(process.argv[2])] : [1];
const SLICES_PER_COPY = 10;
const HOUR = 3_600_000;
const ROUNDS = 25;
/** A query is not run again once it has taken this many milliseconds. */
const PATIENCE = 2000;

const corpus = (path) => fileURLToPath(new URL(`../../shared/corpus/exogeni/${path}`, import.meta.url));
const read = async (paths) => Promise.all((await readSources(paths)).map(readDescription));
const ads = await read([corpus('ads')]);
const requests = await read(
  JSON.parse(readFileSync(corpus('requests.json'), 'utf8'))
    .filter(({ expect }) => expect === 'embedded')
    .map(({ file }) => corpus(`requests/${file}`)),
);
const namespaces = Object.values(QUERY_PREFIXES);
const prologue = Object.entries(QUERY_PREFIXES).map(([prefix, namespace]) => `PREFIX ${prefix}: <${namespace}>\n`);

/** The same document about other things: all but the vocabulary's IRIs get the copy's number. */
function copyOf({ graph }, copy) {
  const rename = (term) =>
    copy === 0 || term.termType !== 'NamedNode' || namespaces.some((namespace) => term.value.startsWith(namespace))
      ? term
      : DataFactory.namedNode(term.value.replace(/#|$/, `-${copy}$&`));
  const quads = graph.map((quad) =>
    DataFactory.quad(rename(quad.subject), rename(quad.predicate), rename(quad.object)),
  );
  return writeRdf(quads, 'ntriples');
}

async function openCopies(copies) {
  const folder = mkdtempSync(join(tmpdir(), 'selvedge-sparql-'));
  for (let copy = 0; copy < copies; copy++) {
    for (const [i, ad] of ads.entries()) writeFileSync(join(folder, `${copy}-${i}.nt`), await copyOf(ad, copy));
  }
  const service = await Service.open({ ads: [folder], queries: { timeLimit: HOUR } }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  for (let next = 0, booked = 0; booked < copies * SLICES_PER_COPY; next += 7) {
    if (next > 7000 * copies) throw new Error('The copies have no room for their slices.');
    const content = await copyOf(requests[next % requests.length], Math.floor(booked / SLICES_PER_COPY));
    const slice = await service.slices.book(LOCAL_OPERATOR, { name: 'request', content });
    if (isDenial(slice)) continue;
    // One that expired during the run would change the answers.
    if (slice.duration < HOUR) await service.slices.close(LOCAL_OPERATOR, slice.id);
    else booked++;
  }
  return service;
}

const select = async (service, query) => JSON.parse((await service.query(LOCAL_OPERATOR, query)).text).results.bindings;

async function storeOf(service) {
  const store = new Store();
  for (const { g } of await select(service, 'SELECT ?g { GRAPH ?g {} }')) {
    const query = `CONSTRUCT { ?s ?p ?o } { GRAPH <${g.value}> { ?s ?p ?o } }`;
    const { text } = await service.query(LOCAL_OPERATOR, query, { format: 'ntriples' });
    for (const quad of new Parser().parse(text))
      store.addQuad(quad.subject, quad.predicate, quad.object, DataFactory.namedNode(g.value));
  }
  return store;
}

/** The least time of some runs, which is the one that other programs disturbed least. */
async function best(rounds, work) {
  let [least, spent, result] = [Infinity, 0];
  for (let round = 0; round < rounds && spent < PATIENCE; round++) {
    const start = performance.now();
    result = await work();
    const time = performance.now() - start;
    [least, spent] = [Math.min(least, time), spent + time];
  }
  return [least, result];
}

const row = (label, ...cells) => console.log(label.padEnd(22) + cells.map((cell) => `${cell}`.padStart(13)).join(''));
const compare = (label, rows, ours, theirs) =>
  row(label, rows, `${ours.toFixed(1)} ms`, `${theirs.toFixed(0)} ms`, (theirs / ours).toFixed(1));

for (const copies of SIZES) {
  const service = await openCopies(copies);
  const [loading] = await best(1, () => service.query(LOCAL_OPERATOR, 'ASK {}'));
  const [store, engine] = [await storeOf(service), new QueryEngine()];
  const { length: domains } = service.federation.substrate.domains;
  console.log(`\n${domains} domains, ${copies * SLICES_PER_COPY} slices, ${store.size} triples`);
  row('', 'rows', 'Selvedge', 'Comunica', 'ratio');
  const times = [];
  // Comunica cannot answer the entries that ask for paths.
  for (const { name, query } of cookbook().filter(({ query }) => !query.includes('SERVICE'))) {
    const [ours, { length }] = await best(ROUNDS, () => select(service, query));
    const ask = async () => (await engine.queryBindings(prologue.join('') + query, { sources: [store] })).toArray();
    const [theirs, rows] = await best(ROUNDS, ask);
    if (rows.length !== length) throw new Error(`${name}: ${length} rows here, and ${rows.length} from Comunica.`);
    compare(name, length, ours, theirs);
    times.push([ours, theirs]);
  }
  const sum = (side, scale = (time) => time) => times.reduce((total, pair) => total + scale(pair[side]), 0);
  compare('the whole cookbook', '', sum(0), sum(1));
  compare('geometric mean', '', ...[0, 1].map((side) => Math.exp(sum(side, Math.log) / times.length)));

  const { slices } = await service.slices.list(LOCAL_OPERATOR, { live: true, limit: 1 });
  await service.slices.close(LOCAL_OPERATOR, slices[0].id);
  const [updating] = await best(1, () => service.query(LOCAL_OPERATOR, 'ASK {}'));
  console.log(`first query ${loading.toFixed(0)} ms; first after a write ${updating.toFixed(0)} ms`);
  await service.close();
}
