import { Worker } from 'node:worker_threads';
import { type Change, failureOf, type Question, type Reply } from '../messages.ts';
import { answer } from './answer.ts';
import { Contents } from './contents.ts';
import { crashOf } from './crash.ts';
import { QuadStore } from './quad-store.ts';

const memoryLimit = Number(process.argv[2]);
const quads = new QuadStore();
let contents: Contents | undefined;

async function replyTo(message: Change | Question): Promise<Reply> {
  try {
    contents ??= new Contents(quads);
    if (message.kind === 'question') return { answer: await answer(contents, message), isSpent: quads.isBloated };
    await contents.apply(message);
    return { isSpent: false };
  } catch (error) {
    const crash = crashOf(error, memoryLimit);
    return { failure: failureOf(crash ?? error), isSpent: crash !== undefined || quads.isBloated };
  }
}

process.on('message', async (message: Change | Question) => process.send?.(await replyTo(message)));
process.on('disconnect', () => process.exit());
// A terminal and a service manager signal the whole group, and the server still has queries to finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
new Worker(new URL('./orphan-watch.js', import.meta.url), { workerData: process.ppid, execArgv: [] }).unref();
