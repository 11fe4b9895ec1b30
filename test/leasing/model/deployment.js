import { onTestFinished } from 'vitest';
import { runController } from '../../../controller/index.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { Broker } from '../../../leasing/broker.ts';
import { openLedger } from '../../../leasing/ledger/open.ts';
import { memoryProvider } from '../../controller/support/provider.js';
import { inlineSearcher } from '../support/world.js';
import { EDITIONS } from './network.js';

const SETTINGS = { attempts: 2, backoffSeconds: 0.005, maxBackoffSeconds: 0.05 };

const placeOf = (slice, { id, domain }) => `${slice} ${id} ${domain}`;

/** A broker whose one advertisement is the number of an edition of the network. */
async function openReplica(location) {
  let substrate = new Substrate([]);
  return Broker.open({
    ledger: await openLedger(location),
    substrate: () => substrate,
    searcher: inlineSearcher,
    onAdvertisements([{ advertisement }]) {
      substrate = new Substrate(EDITIONS[advertisement.content]);
    },
  });
}

/** Brokers on one ledger, a controller, and providers that note in `harms` whatever should never reach them. */
export async function deploy(location, count) {
  const replicas = [];
  for (let n = 0; n < count; n++) replicas.push(await openReplica(location));
  const harms = [];
  const unreachable = new Set();
  /** The steps that some plan has done without, since all was last calm. */
  const dispensable = new Set();
  const planned = new Map();
  for (const broker of replicas) {
    broker.subscribe(({ slice: id }) => {
      const slice = [...broker.liveSlices()].find((live) => live.id === id && live.state === 'active');
      const wanted = new Set(slice?.plan.workflow.steps.map((step) => placeOf(id, step)));
      for (const place of planned.get(id) ?? []) if (!wanted.has(place)) dispensable.add(place);
      planned.set(id, new Set([...(planned.get(id) ?? []), ...wanted]));
    });
  }

  const usesOf = ({ produces, consumes }) =>
    [...produces, ...consumes].flatMap(({ ports, tag }) => ports.map(({ port }) => `${port} ${tag}`));
  const provider = memoryProvider({
    async before(action, task) {
      await new Promise(setImmediate);
      if (unreachable.has(task.step.domain)) throw new Error('503');
      const place = placeOf(task.slice, task.step);
      if (action === 'teardown' && provider.things.has(task.key) && !dispensable.has(place))
        harms.push(`${place} was torn down`);
      if (action !== 'setup' && action !== 'modify') return;
      const taken = [...provider.things.values()].flatMap((thing) =>
        thing.task.slice === task.slice ? [] : usesOf(thing.task),
      );
      for (const use of usesOf(task)) if (taken.includes(use)) harms.push(`${use} was set up for two slices`);
    },
  });

  let stopController = async () => {};
  onTestFinished(async () => {
    await stopController();
    for (const broker of replicas) await broker.stop();
  });
  return {
    replicas,
    provider,
    harms,
    unreachable,
    forgetPastPlans() {
      dispensable.clear();
      const live = [...replicas[0].liveSlices()];
      for (const { id, plan } of live) planned.set(id, new Set(plan.workflow.steps.map((step) => placeOf(id, step))));
    },
    async restartController({ provisioning: { plane } }) {
      await stopController();
      const stopping = new AbortController();
      const running = runController({ plane, handlers: [provider], ...SETTINGS }, stopping.signal);
      stopController = () => {
        stopping.abort();
        return running;
      };
    },
  };
}
