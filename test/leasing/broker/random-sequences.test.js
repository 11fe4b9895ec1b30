import fc from 'fast-check';
import { expect, it } from 'vitest';
import { remainingOf } from '../../../leasing/lease.ts';
import { isFinal, stateAfter } from '../../../leasing/states.ts';
import { checkPlan } from '../../support/plan-checker.js';
import { link, MINUTE, openWorld, requestFor, T0, twoSites, vm } from '../support/world.js';

const domains = twoSites({ tags: [100, 102] });
const QUOTA = { cores: 9, slices: 8 };

const minutes = (min, max) => fc.integer({ min, max }).map((count) => count * MINUTE);
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), which: fc.nat(), ...fields });
const booking = kind('book', {
  owner: fc.constantFrom('ann', 'bob'),
  cores: fc.integer({ min: 1, max: 4 }),
  site: fc.constantFrom('east', 'west', undefined),
  bandwidth: fc.constantFrom(undefined, 0, 400),
  notice: fc.oneof(fc.constant(0), minutes(1, 90)),
  duration: minutes(5, 120),
  bestEffort: fc.boolean(),
  preemptible: fc.boolean(),
  movable: fc.boolean(),
  redeem: fc.constantFrom(true, true, false),
});
const step = fc.oneof(
  { arbitrary: booking, weight: 5 },
  { arbitrary: kind('wait', { time: minutes(1, 25) }), weight: 4 },
  { arbitrary: kind('grow', { site: fc.constantFrom('east', 'west') }), weight: 2 },
  kind('renew', { time: minutes(1, 180) }),
  ...['shrink', 'redeem', 'close', 'claim', 'abandon'].map((name) => kind(name)),
);

function requestOf({ cores, site, bandwidth, notice, duration, bestEffort, preemptible, movable }, now) {
  const term = { start: now + notice, duration, bestEffort, preemptible, movable };
  if (bandwidth === undefined) return requestFor([vm('n0', cores, site)], [], term);
  return requestFor([vm('n0', cores, site), vm('n1', 1, 'west')], [link('l1', 'n0', 'n1', bandwidth)], term);
}

function reshaped({ nodes, links }, { kind, site }) {
  const n = nodes.length;
  if (kind === 'shrink') return requestFor(nodes.slice(0, Math.max(1, n - 1)), links.slice(0, -1));
  return requestFor([...nodes, vm(`n${n}`, 1, site)], [...links, link(`l${n}`, 'n0', `n${n}`, 100)]);
}

async function perform(world, step) {
  const { broker, time } = world;
  if (step.kind === 'wait') return world.goTo(time.now - T0 + step.time);
  if (step.kind === 'book') return world.ask(requestOf(step, time.now), { owner: step.owner, redeem: step.redeem });
  const live = [...broker.liveSlices()];
  const slice = live[step.which % live.length];
  if (!slice) return;
  if (step.kind === 'claim') return broker.provisioning.plane.claim('controller', slice.id);
  if (step.kind === 'abandon') return broker.provisioning.abandon(slice.id);
  if (step.kind === 'renew') return broker.renew(slice.id, { end: time.now + step.time });
  if (step.kind === 'redeem' || step.kind === 'close') return broker[step.kind](slice.id);
  const result = await world.modify(slice, reshaped(slice.request, step));
  if (result.outcome) return expect(await broker.get(slice.id)).toEqual(slice);
  if (!slice.run) return;
  const places = ({ plan }) => [
    ...plan.nodes.map(({ id, domain }) => [id, domain]),
    ...plan.links.map((l) => [l.id, l]),
  ];
  const after = new Map(places(result));
  for (const [id, place] of places(slice)) expect(after.get(id) ?? place).toEqual(place);
}

/** Load only rises where a run starts, so those are the instants to check. */
function checkRules(slices, now) {
  const booked = slices.filter(({ run }) => run);
  for (const slice of booked) {
    const at = Math.max(now, slice.run.start);
    const together = booked.filter(({ run }) => run.start <= at && at < run.end);
    const others = together.filter((other) => other !== slice).map(({ plan }) => plan);
    expect(slice.run.end).toBeGreaterThan(now);
    expect(checkPlan(domains, slice.request, slice.plan, others)).toEqual([]);
    const nodes = together.filter(({ owner }) => owner === 'ann').flatMap(({ plan }) => plan.nodes);
    expect(nodes.reduce((sum, { charge }) => sum + charge.cores, 0)).toBeLessThanOrEqual(QUOTA.cores);
  }
  const running = slices.filter(({ state }) => state === 'active' || state === 'suspending');
  const setUp = [...running.flatMap(({ claims }) => claims), ...slices.flatMap(({ residue }) => residue)];
  const tags = setUp.filter(({ measure }) => measure === 'tag').map(({ on, tag }) => `${on} ${tag}`);
  expect(new Set(tags).size).toBe(tags.length);
}

it('keeps every rule at every instant of random sequences, and holds nothing once all is closed', async () => {
  const seen = new Set();
  for (const steps of fc.sample(fc.array(step, { minLength: 250, maxLength: 250 }), { seed: 4, numRuns: 8 })) {
    const world = await openWorld({ domains });
    const { broker } = world;
    await broker.quotas.set('ann', QUOTA);
    for (const step of steps) {
      await perform(world, step);
      checkRules([...broker.liveSlices()], world.time.now);
    }
    for (const { id } of [...broker.liveSlices()]) await broker.close(id);
    for (const { id } of [...broker.liveSlices()]) await broker.provisioning.abandon(id);
    expect(broker.claimsDuring({ start: 0, end: Infinity })).toEqual([]);

    for (const slice of (await broker.list({ limit: 999 })).slices) {
      const history = await broker.history(slice.id);
      const moves = history.slice(1).filter(({ event }) => event !== 'teardown');
      expect(moves.reduce((state, { event }) => stateAfter(state, event), 'ticketed')).toBe(slice.state);
      expect(isFinal(slice.state)).toBe(true);
      if (slice.state === 'expired' && !moves.some(({ event }) => event === 'delay'))
        expect(remainingOf(slice)).toBe(0);
      for (const { event } of history) seen.add(event);
    }
  }
  const rare = ['lapse', 'modify', 'renew', 'schedule', 'preempt', 'reprieve', 'resume', 'delay', 'teardown'];
  expect([...seen]).toEqual(expect.arrayContaining(rare));
});
