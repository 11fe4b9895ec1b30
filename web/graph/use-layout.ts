import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Layout, Sketch } from './sketch.ts';

const MOST_REMEMBERED = 16;

/** Least recently used first. */
const layouts = new Map<string, Promise<Layout>>();

function layOut(sketch: Sketch): Promise<Layout> {
  const worker = new Worker('console/layout-worker.js');
  worker.postMessage(sketch);
  return new Promise<Layout>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Layout>) => resolve(data);
    worker.onerror = reject;
  }).finally(() => worker.terminate());
}

function layoutOf(key: string): Promise<Layout> {
  const layout = layouts.get(key) ?? layOut(JSON.parse(key));
  layouts.delete(key);
  layouts.set(key, layout);
  for (const oldest of layouts.keys()) if (layouts.size > MOST_REMEMBERED) layouts.delete(oldest);
  return layout;
}

/** Lays a graph out off the page's thread. The result changes only when the graph's shape does. */
export function useLayout(sketch: Sketch): Layout | 'pending' | 'failed' {
  const key = useMemo(() => JSON.stringify(sketch), [sketch]);
  const [done, setDone] = useState<{ key: string; layout: Layout | 'failed' }>();
  useEffect(() => {
    let isWanted = true;
    void layoutOf(key)
      .catch(() => {
        layouts.delete(key);
        return 'failed' as const;
      })
      .then((layout) => isWanted && setDone({ key, layout }));
    return () => {
      isWanted = false;
    };
  }, [key]);
  return done?.key === key ? done.layout : 'pending';
}
