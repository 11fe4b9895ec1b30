import fc from 'fast-check';
import { DataFactory } from 'n3';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR, readDescription, Service } from '../../../api/index.ts';
import { packGraph } from '../../../ontology/packed-graph.ts';
import { changesBetween } from '../../../service/sparql/pool/changes.ts';
import { Queries } from '../../../service/sparql/queries.ts';
import { querySettings } from '../../../service/sparql/settings.ts';
import { Snapshots } from '../../../service/sparql/snapshot.ts';
import { QuadStore } from '../../../service/sparql/worker/quad-store.ts';
import { cluster, dumbbell, growth, portId, SITES, site } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { rowsOf } from './support.js';

const sourceOf = (content) => ({ name: 'document', content });
const select = async (service, query) => rowsOf(JSON.parse((await service.query(LOCAL_OPERATOR, query)).text));
const book = (service, content, options) => service.slices.book(LOCAL_OPERATOR, sourceOf(content), options);
const FREE = `SELECT ?bandwidth ?tags { <${portId('east')}> sv:freeBandwidth ?bandwidth ; sv:freeTags ?tags }`;

async function open(options = { ads: [folderOf(SITES)] }) {
  const service = await Service.open(options);
  onTestFinished(() => service.close());
  return service;
}

describe('a query after a write', () => {
  it('sees what another server has just acknowledged, and ends as a fresh worker would', async () => {
    const data = folderOf();
    const [writer, replica] = [await open({ ads: [folderOf(SITES)], data }), await open({ data })];
    const { slices, advertisements } = writer;
    expect(await select(replica, FREE)).toEqual([['1000000000', '100-102']]);

    const first = await book(writer, dumbbell());
    expect(await select(replica, FREE)).toEqual([['900000000', '101-102']]);
    const second = await book(writer, dumbbell());
    await slices.close(LOCAL_OPERATOR, first.id);
    expect(await select(replica, FREE)).toEqual([['900000000', '100,102']]);
    expect(await select(replica, 'SELECT ?id { ?slice sv:sliceId ?id }')).toEqual([[second.id]]);
    expect(await select(replica, 'SELECT ?size { <#left> compute:specificCE ?size }')).toHaveLength(1);

    const group = await book(writer, cluster(2));
    const members = 'SELECT ?node { ?node compute:hasRequestGroupURL ?group }';
    expect(await select(replica, members)).toHaveLength(2);
    await slices.modify(LOCAL_OPERATOR, group.id, sourceOf(growth(3)));
    expect(await select(replica, members)).toHaveLength(5);

    await advertisements.publish(LOCAL_OPERATOR, 'east', sourceOf(site('east', 'west', { tags: '100-105' })));
    expect(await select(replica, FREE)).toEqual([['900000000', '100,102-105']]);
    await advertisements.publish(LOCAL_OPERATOR, 'north pole', sourceOf(site('north', 'east')));
    await advertisements.withdraw(LOCAL_OPERATOR, 'west');
    const domains = 'SELECT ?name ?graph { ?domain sv:advertisedIn ?graph ; sv:name ?name } ORDER BY ?name';
    expect(await select(replica, domains)).toEqual([
      ['east', 'urn:selvedge:advertisement:east.ttl'],
      ['north', 'urn:selvedge:advertisement:north%20pole'],
    ]);

    const fresh = new Queries(querySettings(), writer.federation, writer.broker);
    onTestFinished(() => fresh.close());
    const everything = 'SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } UNION { GRAPH ?g {} } }';
    const lines = ({ text }) => text.replace(/_:\w+/g, '_:').split('\n').sort();
    expect(lines(await replica.query(LOCAL_OPERATOR, everything, { format: 'tsv' }))).toEqual(
      lines(await fresh.run(LOCAL_OPERATOR, everything, { format: 'tsv' })),
    );
  });

  it('holds the manifest that the API gives, and none for a slice that is queued', async () => {
    const service = await open();
    const slice = await book(service, dumbbell({ bandwidth: 1e9, bootScript: 'echo $self.Name() $nothing' }));
    const { graph } = await readDescription(sourceOf(await service.slices.manifestOf(slice, 'ntriples')));
    const held = await select(
      service,
      `SELECT ?s ?p ?o { GRAPH <urn:selvedge:slice:${slice.id}/manifest> { ?s ?p ?o } }`,
    );
    const plain = graph.filter(
      ({ subject, object }) => ![subject, object].some((t) => t.termType === 'BlankNode' || /dateTime/.test(t.id)),
    );
    expect(held).toEqual(
      expect.arrayContaining(plain.map((quad) => [quad.subject.value, quad.predicate.value, quad.object.value])),
    );

    await book(service, dumbbell({ bestEffort: true, duration: '1h' }));
    const queued =
      'SELECT ?manifest { ?slice a sv:Slice ; sv:sliceState "queued" OPTIONAL { ?slice sv:manifestGraph ?manifest } }';
    expect(await select(service, queued)).toEqual([[undefined]]);
  });
});

describe('snapshots', () => {
  it('sends a worker only the slice that was booked, and nothing if nothing changed', async () => {
    const service = await open();
    const snapshots = new Snapshots(service.federation, service.broker);
    const holding = async () => {
      const snapshot = await snapshots.current();
      return { snapshot, slices: new Map(snapshot.slices.map((slice) => [slice.id, slice])) };
    };
    await book(service, dumbbell());
    const before = await holding();
    expect([...changesBetween(before, await holding())]).toEqual([]);
    const { id } = await book(service, dumbbell());
    const changes = [...changesBetween(before, await holding())];
    expect(changes.map(({ kind, entries }) => [kind, entries?.map(([key]) => key)])).toEqual([
      ['claims', undefined],
      ['entries', [id]],
    ]);
  });

  it("notices a ticket's term beginning, which writes nothing", async () => {
    const { federation, broker, ...service } = await open();
    const start = Date.now() + 120_000;
    await book(service, dumbbell({ start: new Date(start).toISOString(), duration: '1h' }), { ticket: true });
    const snapshots = new Snapshots(federation, broker);
    expect((await snapshots.current()).claims).toEqual([]);
    vi.spyOn(broker, 'now').mockReturnValue(start + 1000);
    expect((await snapshots.current()).claims).toContainEqual({
      measure: 'bandwidth',
      on: portId('east'),
      amount: 1e8,
    });
  });
});

describe('the store', () => {
  it('keeps the default graph equal to the union of the named ones', () => {
    const { namedNode, quad } = DataFactory;
    const graphOf = (subject, numbers) =>
      numbers.map((n) => quad(namedNode(`x:${subject}`), namedNode('x:p'), namedNode(`x:${n}`)));
    const step = fc.tuple(fc.constantFrom('a', 'b', 'patched'), fc.nat(1), fc.uniqueArray(fc.nat(4)));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
        const [quads, model] = [new QuadStore(), new Map()];
        for (const [name, subject, numbers] of steps) {
          const graph = graphOf(subject, numbers);
          if (name === 'patched') quads.patch('g:patched', [[`${subject}`, graph]]);
          else quads.remove(`g:${name}`);
          if (name !== 'patched' && graph.length > 0) quads.add(`g:${name}`, packGraph(graph));
          model.set(
            name === 'patched' ? subject : name,
            numbers.map((n) => `<x:${subject}>\t<x:${n}>`),
          );
        }
        const rows = (where) =>
          quads.store.query(`SELECT ?s ?o { ${where} }`, { results_format: 'tsv' }).split('\n').slice(1, -1).sort();
        const stated = [...model.values()].flat().sort();
        expect([rows('GRAPH ?g { ?s ?p ?o }'), rows('?s ?p ?o')]).toEqual([stated, [...new Set(stated)]]);
      }),
      { seed: 6, numRuns: 60 },
    );
  });
});
