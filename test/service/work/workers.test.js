import { availableParallelism } from 'node:os';
import { expect, it, onTestFinished } from 'vitest';
import { Workers } from '../../../service/work/workers.ts';

const triples = (count) => Array.from({ length: count }, (_, n) => `<urn:s${n}> <urn:p> "${n}" .\n`).join('');

it('runs a job that waited behind jobs for which every thread ran out of memory', async () => {
  const workers = new Workers([], { threads: 2, heapMib: 32 });
  onTestFinished(() => workers.close());
  const convert = (content) => workers.run('convert', { source: { name: 'a.ttl', content }, to: 'ntriples' });
  const large = triples(300_000);
  const threads = Math.max(2, availableParallelism() - 1);
  const failures = Array.from({ length: threads }, () => convert(large).catch(({ code }) => code));
  expect(await convert(triples(1))).toBe(triples(1));
  expect(new Set(await Promise.all(failures))).toEqual(new Set(['too-large']));
});
