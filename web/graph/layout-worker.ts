import { layOut } from './layouts.ts';
import type { Sketch } from './sketch.ts';

// fCoSE takes no seed. This thread does nothing else, so its one source of chance can be replaced (by Lehmer's).
let seed = 1;
Math.random = (): number => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};

addEventListener('message', ({ data }: MessageEvent<Sketch>) => postMessage(layOut(data)));
