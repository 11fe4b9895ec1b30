// Seeded histories of everything that can happen to running slices, checked against a model of what was acknowledged.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkPlan } from '../../support/plan-checker.js';
import { describeWithPostgres } from '../../support/postgres.js';
import { usePostgres, useSqlite } from '../support/databases.js';
import { deploy } from './deployment.js';
import { BACKBONE_PORTS, EDITIONS, requestOf, SITES, TRANSITS } from './network.js';

const bandwidth = fc.constantFrom(0, 10, 30, 45);
const kind = (name, fields, weight = 1) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(name), which: fc.nat(), replica: fc.nat(), pause: fc.nat(8), ...fields }),
});
const step = fc.oneof(
  kind('book', { isStitched: fc.boolean(), bandwidth }, 4),
  kind('resize', { bandwidth }, 2),
  kind('avoid', { avoid: fc.constantFrom(...TRANSITS) }, 2),
  kind('toggleNode', { name: fc.constantFrom('c', 'd'), site: fc.constantFrom(...SITES) }, 3),
  kind('renew', {}, 3),
  kind('close', {}, 2),
  kind('republish', { edition: fc.nat(EDITIONS.length - 1) }),
  kind('togglePort', { port: fc.constantFrom(...BACKBONE_PORTS) }, 2),
  kind('outage', { domain: fc.constantFrom('x', ...SITES, ...TRANSITS) }, 2),
  kind('restartController'),
  kind('calm', {}, 2),
);

const endTagsOf = ({ plan }) => [plan.links[0].paths[0][0].in?.tag, plan.links[0].paths[0].at(-1).out?.tag];
const stored = (value) => JSON.parse(JSON.stringify(value));

class Model {
  /** By id: what its owner has been told. */
  slices = new Map();
  failedPort;
  edition = 0;
  seen = new Set();

  constructor(deployment) {
    this.deployment = deployment;
  }

  async book(broker, { isStitched, bandwidth }) {
    const shape = { isStitched, bandwidth, extras: {} };
    const slice = await broker.book({ owner: 'ann', request: requestOf(shape), document: '' });
    if (slice.id) this.slices.set(slice.id, { shape, end: slice.run.end, undos: 0, undoable: 0 });
  }

  resize = (broker, { bandwidth }, id) => this.#modify(broker, id, () => ({ bandwidth }));

  avoid = (broker, { avoid }, id) => this.#modify(broker, id, () => ({ avoid }));

  toggleNode = (broker, { name, site }, id) =>
    this.#modify(broker, id, ({ extras: { [name]: old, ...others } }) => ({
      extras: old ? others : Object.fromEntries(Object.entries({ ...others, [name]: site }).sort()),
    }));

  async #modify(broker, id, change) {
    const known = this.slices.get(id);
    if (!known) return;
    const shape = { ...known.shape, ...change(known.shape) };
    const result = await broker.modify(id, { request: requestOf(shape), document: '', basedOn: '' });
    if (result.id) Object.assign(known, { shape, undoable: known.undoable + 1 });
  }

  /** Twice at once, through every replica. */
  async renew(_broker, _step, id) {
    if (!this.slices.has(id)) return;
    const { replicas } = this.deployment;
    const results = await Promise.all([0, 1].map((n) => replicas[n % replicas.length].renew(id, { extend: 1000 })));
    this.slices.get(id).end += 1000 * results.filter((result) => result.id).length;
  }

  async close(broker, _step, id) {
    if (this.slices.delete(id)) expect(['closed', 'failed']).toContain((await broker.close(id)).state);
  }

  async republish(broker, { edition }) {
    this.edition = edition;
    await broker.advertisements.apply([
      { name: 'net', advertisement: { name: 'net', owner: 'op', content: `${edition}` } },
    ]);
  }

  async togglePort({ provisioning }, { port }) {
    if (this.failedPort) await provisioning.clearFailed(this.failedPort);
    this.failedPort = this.failedPort === port ? undefined : port;
    if (this.failedPort) await provisioning.markFailed(port, 'No light.');
  }

  outage(_broker, { domain }) {
    this.deployment.unreachable.add(`urn:${domain}`);
  }

  restartController(broker) {
    return this.deployment.restartController(broker);
  }

  /** Ends every outage, and waits until the providers hold exactly what is planned. */
  async calm(broker) {
    const { unreachable, provider } = this.deployment;
    unreachable.clear();
    const differences = async () => {
      await broker.sync();
      const live = [...broker.liveSlices()];
      const progress = await Promise.all(live.map((slice) => broker.provisioning.progressOf(slice)));
      const held = [...provider.things.values()].map(({ task }) => `${task.slice} ${task.step.id} ${task.term.end}`);
      const wanted = live.flatMap(({ id, plan, run }) =>
        plan.workflow.steps.map((step) => `${id} ${step.id} ${run && new Date(run.end).toISOString()}`),
      );
      return [
        ...progress.filter(({ state }) => state !== 'up'),
        ...held.filter((thing) => !wanted.includes(thing)),
        ...wanted.filter((thing) => !held.includes(thing)),
      ];
    };
    await expect.poll(differences, { timeout: 30_000, interval: 10 }).toEqual([]);
    await this.check(broker);
    for (const known of this.slices.values()) Object.assign(known, { wasUp: true, undoable: 0 });
    for (const replica of this.deployment.replicas) await replica.sync();
    this.deployment.forgetPastPlans();
  }

  async check(broker) {
    expect(this.deployment.harms).toEqual([]);
    for (const [id, known] of this.slices) await this.#checkAcknowledged(broker, id, known);
    await broker.sync();
    const running = [...broker.liveSlices()].filter(({ run }) => run);
    const advertised = running.filter(({ reasons }) => reasons.length === 0);
    for (const [slices, domains] of [
      [running, EDITIONS[0]],
      [advertised, EDITIONS[this.edition]],
    ]) {
      const overbooked = slices.flatMap(({ request, plan }) => {
        const others = slices.flatMap((other) => (other.plan === plan ? [] : other.plan));
        return checkPlan(domains, request, plan, others).filter((fault) => fault.startsWith('overbooked'));
      });
      expect(overbooked).toEqual([]);
    }
  }

  async #checkAcknowledged(broker, id, known) {
    const [slice, history] = [await broker.get(id), await broker.history(id)];
    // The controller writes meanwhile, and the two must be of one moment.
    if ((await broker.get(id)).revision !== slice.revision) return this.#checkAcknowledged(broker, id, known);
    for (const { event } of history) this.seen.add(event);
    // All or nothing: a slice that has never been up may be rolled back.
    if (slice.state === 'failed' && !known.wasUp) return this.slices.delete(id);
    expect([slice.state, slice.run.end]).toEqual([slice.delayed ? 'reserved' : 'active', known.end]);
    known.endTags ??= endTagsOf(slice);
    expect(endTagsOf(slice)).toEqual(known.endTags);
    const undos = history.filter(({ event }) => event === 'undo').length;
    if (undos > known.undos) {
      // Only a change that had not been carried out may be taken back, and its owner is told.
      expect(known.undoable).toBeGreaterThan(0);
      if (history.findLast(({ event }) => event === 'undo' || event === 'modify').event === 'undo')
        expect(slice.setback.code).toBe('change-undone');
      Object.assign(known, { undos, shape: shapeOf(slice.request) });
    }
    expect(stored(slice.request)).toEqual(stored(requestOf(known.shape)));
  }
}

function shapeOf({ nodes, stitchPorts, links: [{ bandwidth, constraints }] }) {
  const extras = nodes.map(({ id, domain }) => [id.at(-1), domain.slice(4)]).filter(([name]) => name > 'b');
  const avoid = constraints.avoid?.[0].slice(4);
  return { isStitched: stitchPorts.length > 0, bandwidth, avoid, extras: Object.fromEntries(extras) };
}

async function live(location, replicaCount, seed, length) {
  const deployment = await deploy(location, replicaCount);
  const { replicas } = deployment;
  const model = new Model(deployment);
  await model.republish(replicas[0], { edition: 0 });
  await model.restartController(replicas.at(-1));
  for (const next of fc.sample(step, { seed, numRuns: length, unbiased: true })) {
    const ids = [...model.slices.keys()];
    await model[next.kind](replicas[next.replica % replicaCount], next, ids[next.which % ids.length]);
    await new Promise((resolve) => setTimeout(resolve, next.pause));
    await model.check(replicas[(next.replica + 1) % replicaCount]);
  }
  await model.calm(replicas[0]);
  for (const id of [...model.slices.keys()]) await model.close(replicas[0], {}, id);
  await model.calm(replicas[0]);
  expect(replicas[0].claimsDuring({ start: 0, end: Infinity })).toEqual([]);
  expect([...model.seen]).toEqual(expect.arrayContaining(['modify', 'renew', 'repair']));
}

const NAME = 'promises nothing twice, keeps what it acknowledged, and tears down nothing wanted, with seed %i';
const seedsOf = (count) => Array.from({ length: Number(process.env.SELVEDGE_SEEDS ?? count) }, (_, n) => n + 1);

describe('a server on SQLite', () => {
  const newLocation = useSqlite();
  it.each(seedsOf(1))(NAME, async (seed) => live(await newLocation(), 1, seed, 150));
});

describeWithPostgres('a pair of replicas on PostgreSQL', () => {
  const newLocation = usePostgres();
  it.each(seedsOf(1))(NAME, async (seed) => live(await newLocation(), 2, 100 + seed, 120));
});
