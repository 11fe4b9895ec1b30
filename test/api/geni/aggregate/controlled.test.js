import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { operationalState } from '../../../../api/geni/aggregate/states.ts';
import { runController } from '../../../../controller/index.ts';
import { memoryProvider } from '../../../controller/support/provider.js';
import { eventually, QUICK } from '../../../controller/support/stage.js';
import { find, parse } from '../../../support/rspec/inspect.js';
import { federationOfTrust, openAggregate, PAIR, RSPEC_3, statesOf } from './support/aggregate.js';

const trust = federationOfTrust();
afterAll(trust.remove);

/** An aggregate with a controller, whose nodes have host names. `before` runs ahead of each handler call. */
async function controlled(before) {
  const aggregate = await openAggregate(trust);
  const provider = memoryProvider({ before });
  const setup = async (task, call) => ({
    ...(await provider.handler.setup(task, call)),
    output: task.node && { hostname: 'vm.example' },
  });
  const stopping = new AbortController();
  const { plane } = aggregate.service.provisioning;
  const running = runController(
    { plane, handlers: [{ handler: { ...provider.handler, setup } }], ...QUICK },
    stopping.signal,
  );
  const stop = () => {
    stopping.abort();
    return running;
  };
  onTestFinished(() => stop().then(aggregate.close));
  const slice = aggregate.newSlice();
  const reaches = (state) =>
    eventually(async () => statesOf(await slice.v3('Status', {}))).toEqual([`geni_provisioned ${state}`]);
  const nodes = () => [...provider.things.values()].flatMap(({ task }) => task.node ?? []);
  return { slice, reaches, nodes, stop };
}

describe('with a controller', () => {
  it("slivers are ready only once they are set up, with their users' keys", async () => {
    let open;
    let gate;
    const shut = () => {
      gate = new Promise((resolve) => {
        open = resolve;
      });
    };
    shut();
    const { slice, reaches, nodes } = await controlled(() => gate);
    const act = (action) => slice.v3('PerformOperationalAction', action, {});
    await slice.v3('Allocate', PAIR, {});
    await slice.v3('Provision', { geni_users: [{ urn: trust.bob.urn, keys: ['key one\r\nkey two\n'] }] });
    await reaches('geni_pending_allocation');
    expect((await act('geni_start')).code).toBe(14);
    open();
    await reaches('geni_notready');
    expect(nodes()).toEqual([]);

    shut();
    expect(statesOf(await act('geni_start'))).toEqual(['geni_provisioned geni_configuring']);
    open();
    await reaches('geni_ready');
    expect(nodes()).toMatchObject(Array(2).fill({ logins: [{ name: 'bob', keys: ['key one', 'key two'] }] }));
    const logins = find(parse((await slice.v3('Describe', RSPEC_3)).value.geni_rspec), 'login');
    const login = { authentication: 'ssh-keys', hostname: 'vm.example', port: '22', username: 'bob' };
    expect(logins.map(({ attributes }) => attributes)).toEqual([login, login]);

    shut();
    expect(statesOf(await act('geni_stop'))).toEqual(['geni_provisioned geni_stopping']);
    open();
    await reaches('geni_notready');
  });

  it('a failure stays to be seen until the slivers are deleted', async () => {
    const { slice, reaches } = await controlled((action, { node }) => {
      if (action === 'setup' && node) throw new Error('The image is corrupt.');
    });
    await slice.v2('CreateSliver', PAIR, [], {});
    await reaches('geni_failed');
    const { geni_status, geni_resources } = (await slice.v2('SliverStatus', {})).value;
    expect([geni_status, geni_resources[0].geni_error]).toEqual(['failed', expect.stringContaining('corrupt')]);
    expect((await slice.v3('PerformOperationalAction', 'geni_restart', {})).code).toBe(7);
    expect((await slice.v2('DeleteSliver', {})).code).toBe(0);
    expect((await slice.v2('SliverStatus', {})).code).toBe(12);
  });

  it('that has gone, nothing new is called ready', async () => {
    const { slice, reaches, stop } = await controlled();
    await slice.v2('CreateSliver', PAIR, [], {});
    await reaches('geni_ready');
    await slice.v2('DeleteSliver', {});
    await stop();
    await slice.v2('CreateSliver', PAIR, [], {});
    const { value, output } = await slice.v2('SliverStatus', {});
    expect([value.geni_status, output]).toEqual(['configuring', expect.stringContaining('No controller')]);
  });

  it('a sliver that is being changed is busy', () => {
    const facts = {
      slice: { state: 'active' },
      progress: { state: 'setting-up', desired: 'up' },
      hasControllers: true,
    };
    expect(operationalState(facts, [{ state: 'up' }, { state: 'modifying' }])).toBe('geni_ready_busy');
  });
});
