// Times RSpec conversion: the corpus's requests, its largest advertisement, and generated requests of growing size.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { readDescription } from '../dist/formats/read-description.js';
import { writeRspec } from '../dist/formats/rspec/write.js';
import { writeRdf } from '../dist/ontology/write.js';
import { cpuTime, timedAsync } from './measure.js';

const corpus = (path) => readFileSync(new URL(`../../shared/corpus/rspec/${path}`, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const nodesIn = (text) =>
  String(text)
    .replace(/<!--.*?-->/gs, '')
    .match(/<(\w+:)?node[\s/>]/g)?.length;

/** CPU milliseconds to the graph, from it to RDF/XML, and from it back to RSpec. */
async function convert(content) {
  const [description, read] = await timedAsync(cpuTime, () => readDescription({ name: 'input', content }));
  const [, rdfxml] = await timedAsync(cpuTime, () => writeRdf(description.graph, 'rdfxml'));
  const [text, write] = await timedAsync(cpuTime, () => writeRspec(description));
  assert.equal(nodesIn(text), nodesIn(content));
  return { read, rdfxml, write };
}

async function measure(name, documents, rounds) {
  const runs = [];
  for (let round = 0; round <= rounds; round++) {
    for (const content of documents) {
      const times = await convert(content);
      if (round > 0) runs.push(times);
    }
  }
  const column = (key) => Number(median(runs.map((run) => run[key])).toFixed(2));
  const kB = Math.round(median(documents.map(({ length }) => length)) / 100) / 10;
  return { name, kB, 'read ms': column('read'), 'to RDF/XML ms': column('rdfxml'), 'to RSpec ms': column('write') };
}

function ring(size) {
  const parts = Array.from({ length: size }, (_, n) => {
    const [near, far] = [`n${n}:0`, `n${(n + 1) % size}:1`];
    return `<node client_id="n${n}" exclusive="false"><sliver_type name="emulab-xen"/>
      <interface client_id="n${n}:0"><ip address="10.${n >> 8}.${n & 255}.1" type="ipv4"/></interface><interface client_id="n${n}:1"/></node>
      <link client_id="l${n}"><interface_ref client_id="${near}"/><interface_ref client_id="${far}"/>
      <property source_id="${near}" dest_id="${far}" capacity="1000"/></link>`;
  });
  return `<rspec xmlns="http://www.geni.net/resources/rspec/3" type="request">${parts.join('\n')}</rspec>`;
}

const index = JSON.parse(corpus('index.json'));
const ofType = (wanted) => index.filter(({ type }) => type === wanted).map(({ file }) => corpus(file));
const [largest] = ofType('advertisement').sort((a, b) => b.length - a.length);

const rows = [
  await measure('median corpus request', ofType('request'), 3),
  await measure('largest advertisement', [largest], 3),
];
for (const size of [100, 1000, 10_000]) rows.push(await measure(`ring of ${size} nodes`, [ring(size)], 3));
console.table(rows);
