import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { readDescription } from '../../../formats/read-description.ts';
import { localName } from '../../../model/names.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { writeRdf } from '../../../ontology/write.ts';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { plans, requestFor } from './plans.js';

describe('a manifest reads back to the very same plan', () => {
  it.each(['turtle', 'rdfxml', 'jsonld', 'ntriples'])(
    'through %s',
    async (format) => {
      const readsBack = fc.asyncProperty(plans, async (plan) => {
        const { graph, request } = requestFor(plan);
        const content = await writeRdf(await manifestOf(graph, request, plan), format);
        expect(readManifest(await readDescription({ name: 'manifest', content }))).toStrictEqual(plan);
      });
      await fc.assert(readsBack, { seed: 1, numRuns: 40 });
    },
    60_000,
  );

  it('in any order of triples, whatever results its elements were copied with', async () => {
    const readsBack = fc.asyncProperty(plans, plans, async (earlier, plan) => {
      const first = requestFor(earlier);
      const stale = await manifestOf(first.graph, first.request, earlier, { state: 'active' });
      const { graph, request } = requestFor(plan);
      const copied = stale.filter(({ subject }) => /#[^/]*(link|if|-)\d+$/.test(subject.id));
      const manifest = await manifestOf([...copied, ...graph], request, plan);
      expect(readManifest({ name: 'manifest', graph: manifest.toReversed() })).toStrictEqual(plan);
    });
    await fc.assert(readsBack, { seed: 2, numRuns: 150 });
  }, 60_000);

  it('and anything else is unreadable', async () => {
    const description = await readDescription({ name: 'other.ttl', content: '<urn:a> <urn:b> <urn:c> .' });
    expect(() => readManifest(description)).toThrow(UnreadableError);
  });
});

describeWithShared("ORCA's manifests", () => {
  const read = async (name) =>
    readManifest(
      await readDescription({ name, content: readFileSync(sharedFile(`corpus/exogeni/manifests/${name}`)) }),
    );
  const site = (domain) => localName(domain).replace('/Domain', '');
  const nodesOf = ({ nodes }) =>
    nodes.map(({ id, kind, domain, interfaces }) =>
      [
        localName(id),
        kind,
        site(domain),
        ...interfaces.flatMap((end) => [localName(end.link), end.address ?? '-']),
      ].join(' '),
    );
  const routesOf = ({ paths }) =>
    paths.map((path) => path.map((hop) => `${hop.in?.tag ?? ''}[${site(hop.domain)}]${hop.out?.tag ?? ''}`).join(' '));

  it('give a link inside a site, with its tag and plain addresses', async () => {
    const plan = await read('manifest-node-intra.rdf');
    expect(nodesOf(plan)).toEqual(['Node0 vm dukevmsite Link0 172.16.100.1', 'Node1 vm dukevmsite Link0 172.16.100.2']);
    expect(plan.links).toMatchObject([{ tag: 1016, bandwidth: 10_000_000 }]);
    expect(routesOf(plan.links[0])).toEqual(['[dukevmsite]']);
  });

  it('give a shared VLAN and bare metal', async () => {
    const plan = await read('manifest-node-sharedvlan.rdf');
    expect(nodesOf(plan)).toEqual([
      'Node0 bare-metal bbnvmsite VLAN0 172.16.100.10',
      'Node1 vm bbnvmsite VLAN0 172.16.100.20',
      'Node2 vm bbnvmsite VLAN0 172.16.100.30',
    ]);
    expect(plan.nodes.map(({ group }) => group)).toEqual([undefined, undefined, undefined]);
    expect(plan.links).toMatchObject([{ tag: 1750, prebuilt: true }]);
  });

  it('give the branches of a star from its unordered items', async () => {
    const plan = await read('mp-modify-manifest.rdf');
    expect(nodesOf(plan)).toEqual([
      'Node0/0 vm bbnvmsite VLAN1 -',
      'Node1/0 vm fiuvmsite VLAN1 -',
      'Node2/0 vm osfvmsite VLAN1 -',
    ]);
    expect(routesOf(plan.links[0])).toEqual([
      '[nlr]201 201[ion]201 2601[bbnNet]2601 2601[bbnvmsite]',
      '[nlr]202 202[ion]202 1760[fiuNet]1760 1760[fiuvmsite]',
      '[nlr]203 203[ion]203 4004[osfNet]4004 4004[osfvmsite]',
    ]);
  });
});
