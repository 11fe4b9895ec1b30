import { describe, expect, it, onTestFinished } from 'vitest';
import { describeWithPostgres, startPostgres } from '../support/postgres.js';
import { deploy, soon, startController, writeConfig } from './support/deployment.js';
import { scratchFolder } from './support/machine.js';
import { asWebService, memoryProvider } from './support/provider.js';

/**
 * A provider at which each slice has a moment of its own: just before, or just after, the work of one of its steps.
 * While an action is trapped, a slice's call hangs at that moment, so one kill strikes at every step at once.
 */
async function trappingProvider(server, fails = () => false) {
  const first = await server.book('dumbbell');
  const points = first.workflow.steps.flatMap((_, index) => ['before', 'after'].map((moment) => ({ index, moment })));
  const slices = [first];
  while (slices.length < points.length) slices.push(await server.book('dumbbell'));
  const moments = new Map(
    slices.map(({ id, workflow }, n) => [id, `${points[n].moment} ${workflow.steps[points[n].index].id}`]),
  );

  let trapped;
  const caught = new Set();
  const hook = (moment) => async (action, task) => {
    const isHere = moments.get(task.slice) === `${moment} ${task.step.id}`;
    if (isHere && action === trapped) await new Promise(() => caught.add(task.slice));
    if (isHere && fails(action)) throw new Error('the switch is on fire');
  };
  const provider = memoryProvider({ before: hook('before'), after: hook('after') });
  const url = await asWebService(provider.handler);
  return {
    ...provider,
    slices,
    config: writeConfig({ handlers: [{ type: 'webhook', url }], claimSeconds: 2, attempts: 2 }),
    trap(action) {
      caught.clear();
      trapped = action;
    },
    async allCaught(count = slices.length) {
      await soon(() => caught.size).toBe(count);
      trapped = undefined;
    },
    /** Every step of every slice has had this action exactly once. */
    expectOnce(action) {
      const done = provider.effects
        .filter((effect) => effect.action === action)
        .map(({ task }) => `${task.slice} ${task.step.id}`);
      expect(done.sort()).toEqual(
        slices.flatMap(({ id, workflow }) => workflow.steps.map((step) => `${id} ${step.id}`)).sort(),
      );
    },
  };
}

describe('kill -9, before and after the work of every step', () => {
  it('of the controller, in set-up, modify and teardown: the next one finishes, and nothing is done twice', async () => {
    const server = await deploy();
    const provider = await trappingProvider(server);
    const phases = [
      ['setup', 'active up', () => {}],
      ['modify', 'active up', (id) => server.call('POST', `/v1/slices/${id}/renew`, { body: '{"extend": 3600}' })],
      ['teardown', 'closed down', server.close],
    ];
    let controller;
    for (const [action, states, cause] of phases) {
      provider.trap(action);
      controller ??= startController(server, provider.config);
      for (const { id } of provider.slices) await cause(id);
      await provider.allCaught();
      await controller.stop('SIGKILL');
      controller = startController(server, provider.config);
      for (const { id } of provider.slices) await server.reaches(id, states);
      provider.expectOnce(action);
    }
    expect(provider.things.size).toBe(0);
    expect(await controller.stop()).toBe(0);
  });

  it('of a controller whose handler also fails there: every slice ends fully down', async () => {
    const server = await deploy();
    const provider = await trappingProvider(server, (action) => action === 'setup' || action === 'probe');
    provider.trap('teardown');
    const controller = startController(server, provider.config);
    await provider.allCaught();
    await controller.stop('SIGKILL');
    startController(server, provider.config);
    for (const { id } of provider.slices) {
      const { reasons } = await server.reaches(id, 'failed down');
      expect(reasons).toMatchObject([{ code: 'provisioning-failed', message: expect.stringContaining('on fire') }]);
    }
    expect(provider.things.size).toBe(0);
    expect((await server.call('GET', '/v1/slices?live')).json.slices).toEqual([]);
  });

  it('of a server with its own controller: the ledger on disk is enough to finish', async () => {
    const data = ['--data', scratchFolder()];
    const booking = await deploy(data);
    const provider = await trappingProvider(booking);
    await booking.stop();
    provider.trap('setup');
    const killed = await deploy([...data, '--controller', provider.config]);
    await provider.allCaught();
    await killed.stop('SIGKILL');
    const server = await deploy([...data, '--controller', provider.config]);
    for (const { id } of provider.slices) await server.reaches(id, 'active up');
    provider.expectOnce('setup');
    expect(await server.stop()).toBe(0);
  });
});

describeWithPostgres('two servers on one database, each with a controller', () => {
  it('do nothing twice when one is killed at every step', async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.stop);
    const database = ['--database', await postgres.createDatabase()];
    const survivor = await deploy(database);
    const provider = await trappingProvider(survivor);
    provider.trap('setup');
    const killed = await deploy([...database, '--controller', provider.config]);
    await provider.allCaught();
    startController(survivor, provider.config);
    await killed.stop('SIGKILL');
    for (const { id } of provider.slices) await survivor.reaches(id, 'active up');
    provider.expectOnce('setup');
  });
});
