import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { ACTIONS } from '../../../controller/index.ts';

const essence = ({ produces, consumes, ...task }) =>
  JSON.stringify([
    task,
    produces.map(({ label, ports }) => [label, ports]),
    consumes.map(({ ports, tag }) => [ports, tag]),
  ]);

/**
 * A handler whose world is a map. `effects` lists the calls that reached it, repeats included. `before` and `after`
 * run around each call and may throw; `choose` picks a produced label's tag and token.
 */
export function memoryProvider({ before, after, choose } = {}) {
  const things = new Map();
  const effects = [];
  const labelsOf = async (task) =>
    Object.fromEntries(
      await Promise.all(
        task.produces.map(async (label) => [label.label, (await choose?.(label, task)) ?? { tag: label.tag }]),
      ),
    );
  const make = async (task) => {
    const known = things.get(task.key);
    const labels = known && essence(known.task) === essence(task) ? known.labels : await labelsOf(task);
    things.set(task.key, { task, labels });
    return { labels, output: { madeBy: 'memory' } };
  };
  const acts = {
    setup: make,
    modify: make,
    teardown: (task) => void things.delete(task.key),
    probe(task) {
      const known = things.get(task.key);
      if (!known) return { state: 'down' };
      return {
        state: essence(known.task) === essence(task) ? 'up' : 'partial',
        labels: known.labels,
        output: { madeBy: 'memory' },
      };
    },
  };
  const handle = (action) => async (task, call) => {
    await before?.(action, task, call);
    const result = await acts[action](task);
    if (action !== 'probe') effects.push({ action, id: task.step.id, task, call });
    await after?.(action, task, call);
    return result;
  };
  return { things, effects, handler: Object.fromEntries(ACTIONS.map((action) => [action, handle(action)])) };
}

/** Serves `answer` on loopback until the test ends, and returns its URL. */
export async function listen(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

/** A handler as a provider's own web service. */
export const asWebService = (handler) =>
  listen(async (request, response) => {
    try {
      const { action, task, ...call } = await json(request);
      response.end(JSON.stringify(await handler[action](task, call)));
    } catch (error) {
      response.writeHead(500).end(JSON.stringify({ error: error.message, ...error.details }));
    }
  });
