/** What `work` gives, and the milliseconds that it took. */
export function timed(work) {
  const start = performance.now();
  const result = work();
  return [result, performance.now() - start];
}

/** What `work` resolves to, and the milliseconds that it took on the clock. */
export async function timedAsync(clock, work) {
  const start = clock();
  const result = await work();
  return [result, clock() - start];
}

export const wallTime = () => performance.now();

/** The milliseconds of CPU that this process has used. */
export function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** Numbers from 0 to 1, the same for a seed on every run. */
export function seededChance(seed) {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
