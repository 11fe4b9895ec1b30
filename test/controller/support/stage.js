import { expect, onTestFinished } from 'vitest';
import { runController } from '../../../controller/index.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { Broker } from '../../../leasing/broker.ts';
import { openLedger } from '../../../leasing/ledger/open.ts';
import { LOCAL_OPERATOR } from '../../../service/caller.ts';
import { Provisioning } from '../../../service/provisioning.ts';
import { Slices } from '../../../service/slices/slices.ts';
import { inlineSearcher } from '../../leasing/support/world.js';
import { federation, request } from '../../support/builders.js';

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 10 });

export const QUICK = { attempts: 3, backoffSeconds: 0.002, maxBackoffSeconds: 0.05 };

/** East reaches west through a translating exchange and a transit network, or the long way round, by three more. */
export const twoRoutes = () =>
  federation(
    {
      east: { cores: 8 },
      exchange: { translates: true, multipoint: true },
      transit: { picks: true },
      west: { cores: 8 },
      north: { cores: 8 },
      far1: {},
      far2: {},
      far3: {},
    },
    [
      ['east', 'exchange', { tags: '10-19' }],
      ['exchange', 'transit', { tags: '200-209' }],
      ['transit', 'west', { tags: '200-209' }],
      ['exchange', 'north', { tags: '30-39' }],
      ['east', 'far1', { tags: '500-509' }],
      ['far1', 'far2', { tags: '500-509' }],
      ['far2', 'far3', { tags: '500-509' }],
      ['far3', 'west', { tags: '500-509' }],
    ],
  );

export const dumbbell = (more, link) =>
  request(
    { a: { in: 'east' }, b: { in: 'west' } },
    [[['a', 'b'], { addresses: ['10.0.0.1', '10.0.0.2'], ...link }]],
    more,
  );

/** A real broker and ledger over plain domains, with a clock that can be moved on, and controllers in this process. */
export async function openStage(domains = twoRoutes()) {
  let substrate = new Substrate(domains);
  let skew = 0;
  const broker = await Broker.open({
    ledger: await openLedger({}),
    substrate: () => substrate,
    searcher: inlineSearcher,
    onAdvertisements: async () => {},
    clock: () => Date.now() + skew,
  });
  const provisioning = new Provisioning(broker, new Slices(broker));
  const controllers = [];
  onTestFinished(async () => {
    for (const { stop } of controllers) await stop();
    await broker.stop();
  });
  const progress = (id) => provisioning.progress(LOCAL_OPERATOR, id);

  return {
    broker,
    provisioning,
    progress,
    advertise(changed) {
      substrate = new Substrate(changed);
    },
    advance(milliseconds) {
      skew += milliseconds;
      return broker.sync();
    },
    async book(wanted = dumbbell()) {
      const slice = await broker.book({ owner: 'local', request: wanted, document: '' });
      expect(slice.reasons).toEqual([]);
      return slice.id;
    },
    async modify(id, wanted) {
      expect((await broker.modify(id, { request: wanted, document: '', basedOn: '' })).reasons).toEqual([]);
    },
    /** Waits for a lease state and a provisioning state together, such as `active up`. */
    reaches: (id, states) =>
      eventually(async () => `${(await broker.get(id)).state} ${(await progress(id)).state}`).toBe(states),
    control(handler, options) {
      const stopping = new AbortController();
      const notices = [];
      const running = runController(
        {
          plane: provisioning.plane,
          handlers: [{ handler }],
          notify: (notice) => notices.push(notice),
          ...QUICK,
          ...options,
        },
        stopping.signal,
      );
      const stop = () => {
        stopping.abort();
        return running;
      };
      controllers.push({ stop });
      return { stop, notices };
    },
  };
}

/** Takes a provider's effects so far, as `setup a`. */
export const takeEffects = ({ effects }) => effects.splice(0).map(({ action, id }) => `${action} ${id}`);
