import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { cookbook, LOCAL_OPERATOR, Service } from '../../../api/index.ts';
import { localName } from '../../../model/names.ts';
import { SUMMARY_TERMS } from '../../../service/sparql/graphs/entry.ts';
import { changesBetween, changesFor } from '../../../service/sparql/pool/changes.ts';
import { querySettings } from '../../../service/sparql/settings.ts';
import { Snapshots } from '../../../service/sparql/snapshot.ts';
import { answer } from '../../../service/sparql/worker/answer.ts';
import { Contents } from '../../../service/sparql/worker/contents.ts';
import { QuadStore } from '../../../service/sparql/worker/quad-store.ts';
import { dumbbell, SITES, turtle } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { projectFile } from '../../support/requirements.js';

const UNUSUAL = turtle(`<#r> sv:node <#n> ; compute:diskImage [ topology:hasURL "http://x.example/i" ] .
  <#n> sv:name "mine" ; <x:note> [ <x:says> "hello" ; <x:more> [ <x:says> "again" ] ] .`);
let [holding, ids] = [];

beforeAll(async () => {
  const service = await Service.open({ ads: [folderOf(SITES)] });
  ids = [];
  for (const content of [dumbbell(), dumbbell({ bootScript: 'x' }), UNUSUAL])
    ids.push((await service.slices.book(LOCAL_OPERATOR, { name: 'request', content })).id);
  const snapshot = await new Snapshots(service.federation, service.broker).current();
  holding = { snapshot, slices: new Map(snapshot.slices.map((slice) => [slice.id, slice])) };
  await service.close();
});

/** A worker in this process, which notes the slices that it is sent. */
async function openWorker() {
  const [contents, sent] = [new Contents(new QuadStore()), []];
  for (const change of changesBetween({ slices: new Map() }, holding)) await contents.apply(change);
  const formats = { table: 'tsv', graph: 'ntriples' };
  const ask = async (text) => {
    const reply = await answer(contents, { name: 'query', text, formats, settings: querySettings() });
    if ('text' in reply) return reply.text.replace(/_:\w+/g, '_:').split('\n').sort();
    sent.push(...reply.unsent);
    for (const change of changesFor(reply, holding)) await contents.apply(change);
    return ask(text);
  };
  return { ask, sent };
}

describe('loading slices on need', () => {
  it('gives the answers of a worker that holds everything, in any order of queries', async () => {
    const queries = [
      'SELECT ?name { ?thing sv:name ?name }',
      'SELECT ?text { ?n <x:note>/<x:more> ?more . ?more <x:says> ?text }',
      'SELECT ?g { GRAPH ?g {} }',
      'SELECT ?g (COUNT(?n) AS ?c) { GRAPH ?g { OPTIONAL { ?n request:postBootScript ?s } } } GROUP BY ?g',
      'SELECT ?n { ?n a compute:ComputeElement FILTER NOT EXISTS { ?n request:postBootScript [] } }',
      'SELECT ?p ?o { <#left> ?p ?o }',
      'SELECT (COUNT(*) AS ?n) { ?a sv:after* ?b }',
      'SELECT (COUNT(*) AS ?n) { ?a !rdf:type ?b }',
      'SELECT ?id { ?e sv:sliceId ?id ; sv:requestGraph ?g MINUS { GRAPH ?g { ?n request:postBootScript ?s } } }',
      'SELECT ?id (EXISTS { GRAPH ?g { ?n <x:says> ?s } } AS ?says) { ?e sv:sliceId ?id ; sv:requestGraph ?g }',
      `SELECT ?tag FROM <urn:selvedge:slice:${ids[0]}/manifest> { ?hop sv:outTag ?tag }`,
      'DESCRIBE <#n>',
      ...cookbook().flatMap(({ query }) => (query.includes('GRAPH ?') ? query : [])),
    ];
    const [whole, gradual] = [await openWorker(), await openWorker()];
    await whole.ask('ASK { ?s ?p ?o }');
    for (const query of queries) {
      const expected = await whole.ask(query);
      expect(expected.length, query).toBeGreaterThan(2);
      expect(await (await openWorker()).ask(query), query).toEqual(expected);
      expect(await gradual.ask(query), query).toEqual(expected);
    }
  });

  it('sends only the slices that a query can reach', async () => {
    const { ask, sent } = await openWorker();
    await ask('SELECT * { ?d a sv:Domain ; sv:name ?n ; sv:pool/sv:freeCores ?c . ?s sv:sliceId ?id }');
    expect(sent).toEqual([ids[2]]);
    await ask(
      `SELECT * { ?s sv:sliceId ?id ; sv:manifestGraph ?g GRAPH ?g { ?h sv:inTag ?t } FILTER (?id = "${ids[1]}") }`,
    );
    expect(sent).toEqual([ids[2], ids[1]]);
  });

  it('rests on terms that no manifest is written with', () => {
    const folder = projectFile('formats/manifest');
    const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
    const source = files.map((name) => readFileSync(`${folder}/${name}`, 'utf8')).join('');
    expect([...SUMMARY_TERMS].map(localName).filter((name) => source.includes(`'sv:${name}'`))).toEqual([]);
  });
});
