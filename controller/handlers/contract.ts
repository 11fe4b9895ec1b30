import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { hasTag, NO_TAGS, parseTags } from '../../model/tags.ts';
import type { Outcome, Task } from '../../model/task.ts';
import type { Call, Handler } from './handler.ts';

/** A check throws if the handler breaks the contract, and tears down what it made either way. */
export interface ContractCheck {
  readonly name: string;
  /** `open` gives a new handler on the same provider, as a restarted controller would have. */
  run(open: () => Handler | Promise<Handler>): Promise<void>;
}

/** A task that the provider can carry out, and a changed form of it. Keys are made anew for each check. */
export interface ContractSample {
  readonly task: Omit<Task, 'key'>;
  readonly changed: Omit<Task, 'key'>;
}

interface Scene {
  readonly handler: Handler;
  readonly restarted: Handler;
  readonly task: Task;
  readonly changed: Task;
  /** A task of another slice, which is never set up. */
  readonly stranger: Task;
}

const call = (more: Partial<Call> = {}): Call => ({ fence: 1, signal: new AbortController().signal, ...more });
const closing = (): Call => call({ cause: 'closed' });
const stateOf = async (handler: Handler, task: Task): Promise<string> => (await handler.probe(task, call())).state;
const tagsOf = (task: Task, { labels }: Outcome): number[] =>
  task.produces.map(({ label, tag }) => labels?.[label]?.tag ?? tag);

const CHECKS: Readonly<Record<string, (scene: Scene) => Promise<void>>> = {
  async 'is down before setup, up after it, and down after teardown'({ handler, task }) {
    assert.equal(await stateOf(handler, task), 'down');
    assert.equal(await stateOf(handler, task), 'down');
    await handler.setup(task, call());
    assert.equal(await stateOf(handler, task), 'up');
    await handler.teardown(task, closing());
    assert.equal(await stateOf(handler, task), 'down');
  },
  async 'produces allowed tags, and tells the same ones when probed'({ handler, task }) {
    const tags = tagsOf(task, await handler.setup(task, call()));
    for (const [index, { allowed }] of task.produces.entries()) {
      assert.ok(hasTag(parseTags(allowed) ?? NO_TAGS, tags[index] as number), `${tags[index]} is not in ${allowed}`);
    }
    assert.deepEqual(tagsOf(task, await handler.probe(task, call())), tags);
  },
  async 'makes one thing of a repeated setup'({ handler, restarted, task }) {
    const first = await handler.setup(task, call());
    assert.deepEqual(tagsOf(task, await restarted.setup(task, call())), tagsOf(task, first));
    await handler.teardown(task, closing());
    assert.equal(await stateOf(restarted, task), 'down');
  },
  async 'tears down what is not there'({ handler, task }) {
    await handler.teardown(task, closing());
    await handler.setup(task, call());
    await handler.teardown(task, closing());
    await handler.teardown(task, closing());
    assert.equal(await stateOf(handler, task), 'down');
  },
  async 'finds and tears down what an earlier process set up'({ handler, restarted, task }) {
    await handler.setup(task, call());
    assert.equal(await stateOf(restarted, task), 'up');
    await restarted.teardown(task, closing());
    assert.equal(await stateOf(handler, task), 'down');
  },
  async 'is up for a changed task only once modified, however often'({ handler, task, changed }) {
    await handler.setup(task, call());
    assert.equal(await stateOf(handler, changed), 'partial');
    await handler.modify(changed, call({ previous: task }));
    await handler.modify(changed, call({ previous: task }));
    assert.equal(await stateOf(handler, changed), 'up');
  },
  async 'tears down by key, also when a modify never arrived'({ handler, task, changed }) {
    await handler.setup(task, call());
    await handler.teardown(changed, closing());
    assert.equal(await stateOf(handler, task), 'down');
  },
  async 'leaves other keys alone'({ handler, task, stranger }) {
    await handler.setup(task, call());
    assert.equal(await stateOf(handler, stranger), 'down');
    await handler.teardown(stranger, closing());
    assert.equal(await stateOf(handler, task), 'up');
  },
};

/** What the controller relies on in every handler, as checks for any test runner. */
export function handlerContract(sample: ContractSample): ContractCheck[] {
  const newKey = (): string => randomBytes(8).toString('hex');
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run(open) {
      const [handler, restarted] = [await open(), await open()];
      const task = { ...sample.task, key: newKey() };
      const stranger = { ...task, key: newKey(), slice: `${task.slice}-other` };
      try {
        await check({ handler, restarted, task, changed: { ...sample.changed, key: task.key }, stranger });
      } finally {
        await handler.teardown(task, closing());
      }
    },
  }));
}
