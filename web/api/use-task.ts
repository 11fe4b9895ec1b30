import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { asProblem, callJson, type Problem } from './client.ts';

interface TaskState<T> {
  readonly value?: T;
  readonly problem?: Problem;
  readonly isBusy: boolean;
}

export interface Task<T> extends TaskState<T> {
  /** Abandons the run before it. The last value stays until a new one arrives. Never rejects. */
  readonly run: (work: (signal: AbortSignal) => Promise<T>) => Promise<void>;
  readonly cancel: () => void;
}

/** The state of calls of which only the latest matters. */
export function useTask<T>(): Task<T> {
  const [state, setState] = useState<TaskState<T>>({ isBusy: false });
  const running = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const run = useCallback(async (work: (signal: AbortSignal) => Promise<T>): Promise<void> => {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    setState((before) => ({ ...before, isBusy: true }));
    try {
      const value = await work(signal);
      if (!signal.aborted) setState({ value, isBusy: false });
    } catch (error) {
      if (!signal.aborted) setState(({ value }) => ({ value, problem: asProblem(error), isBusy: false }));
    }
  }, []);

  const cancel = useCallback((): void => {
    running.current?.abort();
    setState({ isBusy: false });
  }, []);

  return { ...state, run, cancel };
}

export interface Resource<T> extends TaskState<T> {
  readonly reload: () => Promise<void>;
}

const RETRY_MS = 2000;

/** What a path answers, as JSON. A server that is down is asked again until it is back. */
export function useResource<T>(path: string): Resource<T> {
  const { run, ...state } = useTask<T>();
  const reload = useCallback(() => run((signal) => callJson<T>(path, { signal })), [path, run]);
  useEffect(() => void reload(), [reload]);
  useEffect(() => {
    if (state.problem?.outcome !== 'unavailable') return undefined;
    const timer = setTimeout(reload, RETRY_MS);
    return () => clearTimeout(timer);
  }, [state.problem, reload]);
  return { ...state, reload };
}
