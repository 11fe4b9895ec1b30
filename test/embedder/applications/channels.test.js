import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { peerFinder } from '../../../model/peers.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { followInGraph } from '../../../reasoner/suggestions/follow-in-graph.ts';
import { codesOf, groups, pairsOf, planned, planOf, site, stepOf } from './support.js';

const channel = (a, b, fields, more) => ({
  ...groups({ a, b }, more),
  channels: { id: '#c', from: '#a', to: '#b', ...fields },
});
const wiring = ({ plan }) => pairsOf(plan.channels[0]).join(' ');
const followed = (slice, substrate) =>
  planned(readRequest({ name: 'followed', graph: followInGraph(slice, slice.plan.reasons[0].suggestion) }), substrate);

describe('a channel', () => {
  it.each([
    [3, 2, { pattern: '1-to-1' }, '0>0 1>1 2>0'],
    [2, 3, { pattern: '1-to-1', sources: '0-1' }, '0>0 1>1'],
    [4, 2, { pattern: 'fair' }, '0>0 1>1 2>0 3>1'],
    [2, 2, { pattern: 'Bijective' }, '0>0 1>1'],
    [2, 2, { pattern: '1-to-N' }, '0>0 0>1 1>0 1>1'],
    [2, 2, {}, '0>0 0>1 1>0 1>1'],
    [2, 3, { pattern: '1-to-M', targets: [1, 2] }, '0>0 0>1 1>0 1>2'],
    [2, 4, { pattern: 'disjunctive' }, '0>0 0>1 1>2 1>3'],
    [2, 2, { targets: '[*]', sources: '[0, 1]' }, '0>0 1>1'],
    [2, 2, { targets: [1, '*'] }, '0>0 1>1'],
    [3, 1, { to: '#a' }, '0>1 0>2 1>0 1>2 2>0 2>1'],
    [3, 1, { to: '#a', pattern: 'bijective' }, '0>1 1>2 2>0'],
    [1, 1, { to: '#a' }, ''],
  ])('from %i to %i with %j', async (a, b, fields, expected) => {
    expect(wiring(await planOf(channel(a, b, fields)))).toBe(expected);
  });

  it('adds nothing to the plan of a request that has none', async () => {
    const { request, plan } = await planOf(groups({ a: 2, b: 2 }));
    expect(request).not.toHaveProperty('application');
    expect(Object.keys(plan)).toEqual(['outcome', 'nodes', 'links', 'workflow', 'warnings']);
  });

  it("gives each instance its targets' addresses, and starts it after them", async () => {
    const bootScript = '$self.Peers("c", ",") #foreach($peer in $self.Peers("c"))<$peer>#end';
    const { request, plan } = await planOf(channel(2, 4, { pattern: 'disjunctive' }, { a: { bootScript } }));
    expect(peerFinder(plan)(plan.nodes[1].id)).toEqual({ c: ['10.1.0.3', '10.1.0.4'] });
    const { scripts } = await expandBootScripts(request, plan);
    expect(scripts.get(plan.nodes[0].id)).toBe('10.1.0.1,10.1.0.2 <10.1.0.1><10.1.0.2>');
    expect(stepOf(plan, 'a/1').after).toEqual(['b/2', 'b/3', 'lan@harbor']);
    const unordered = await planOf(channel(2, 4, { ordered: false }));
    expect(stepOf(unordered.plan, 'a/1').after).toEqual(['lan@harbor']);
  });

  it('has a plan that grows with the instances when a thousand know a thousand', async () => {
    const { request, plan } = await planOf(channel(1000, 1000, {}, { a: { bootScript: '$self.Peers("c", " ")' } }));
    expect(plan.channels[0].wires).toEqual([{ sources: '0-999', targets: '0-999' }]);
    expect(stepOf(plan, 'a/7').after).toEqual(['c', 'lan@harbor']);
    expect(stepOf(plan, 'c').after).toHaveLength(1000);
    const { scripts, warnings } = await expandBootScripts(request, plan);
    expect(warnings).toEqual([]);
    expect(scripts.get(plan.nodes[999].id).split(' ')).toHaveLength(1000);
  });
});

describe('a modify', () => {
  it('rewires only what growth and shrinkage force', async () => {
    const slice = await planOf(channel(6, 2, { pattern: 'fair' }));
    const grown = await slice.modify({ changes: { subject: '#b', increaseBy: 1 } });
    const changed = (before, after) => pairsOf(after.plan.channels[0]).filter((pair) => !wiring(before).includes(pair));
    expect(changed(slice, grown).map((pair) => pair.at(-1))).toEqual(['2', '2']);
    const shrunk = await grown.modify({ remove: '#b/0' });
    expect(changed(grown, shrunk)).toHaveLength(2);
    expect(shrunk.plan.channels[0].addresses).toEqual({ 1: '10.1.0.2', 2: '10.1.0.3' });
  });

  it('narrows a live channel, and cannot change the channel itself', async () => {
    const slice = await planOf(channel(2, 3, { pattern: '1-to-M', targets: '1-3' }));
    const narrowed = await slice.modify({ deployment: { id: '#lean', channel: '#c', targets: 1 } });
    expect(pairsOf(narrowed.plan.channels[0])).toHaveLength(2);
    expect(wiring(await narrowed.modify({ remove: '#lean' }))).toBe(wiring(slice));
    expect(codesOf(await slice.modify({ extend: { id: '#c', targets: 2 } }))).toEqual(['cannot-change c']);
  });

  it("takes a node's channels and their narrowings with it", async () => {
    const fields = channel(2, 2, { to: '#in' }, { b: { endpoints: { id: '#in' } } });
    const slice = await planOf({ ...fields, deployment: { channel: '#c', targets: 1 } });
    const { plan } = await slice.modify({ remove: '#b' });
    expect([plan.outcome, plan.channels]).toEqual(['embedded', undefined]);
  });
});

describe('a bound that cannot be met', () => {
  it('is named, with a size that meets it', async () => {
    const { plan } = await planOf(channel(5, 2, { targets: 1, sources: '0-2' }));
    expect(plan).toMatchObject({
      outcome: 'infeasible',
      reasons: [{ code: 'bound-unmet', needed: 5, free: 4, retryable: false, suggestion: { count: 3 } }],
    });
    expect(plan.reasons[0].message).toMatch(/1 targets? .*5 of a.* 2 of b.* 0-2 sources.* 3 in b/);
  });

  it('suggests shrinking where there is no room or no address to grow into', async () => {
    const fields = channel(5, 2, { pattern: 'bijective' });
    const tight = { connects: [{ node: '#a' }, { node: '#b', address: '10.0.0.253/24' }] };
    for (const slice of [await planOf(fields, site(8)), await planOf({ ...fields, links: tight })])
      expect(slice.plan.reasons[0].suggestion.message).toBe('Ask for 2 in a.');
  });

  it('suggests a size that works for a group with gaps', async () => {
    const refused = await (await planOf(channel(3, 3, { pattern: 'bijective' }))).modify({ remove: '#b/1' });
    expect(followed(refused).request.nodes[1].group.members).toEqual([0, 2, 3]);
  });

  it('never comes with a suggestion that fails when followed, whatever was short', async () => {
    const size = fc.integer({ min: 1, max: 6 });
    const bounds = fc.record({
      targets: fc.constantFrom(1, 2, '1-2', '0-*'),
      sources: fc.constantFrom(1, '0-2', '2-3', '0-*'),
    });
    let suggestions = 0;
    const property = fc.asyncProperty(size, size, size, bounds, bounds, async (a, b, c, first, second) => {
      const channels = [
        { from: '#a', to: '#b', ...first },
        { from: '#b', to: '#c', ...second },
      ];
      const slice = await planOf({ ...groups({ a, b, c }), channels }, site(12));
      if (!slice.plan.reasons?.[0].suggestion) return;
      suggestions++;
      expect(followed(slice, site(12)).plan.outcome).toBe('embedded');
    });
    await fc.assert(property, { seed: 9, numRuns: 80 });
    expect(suggestions).toBeGreaterThan(15);
  });
});
