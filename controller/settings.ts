import type { Handler } from './handlers/handler.ts';
import type { SigningKey } from './labels/keys.ts';
import type { Direction, State } from './model/model.ts';

/** Matches the steps that agree with every field given. A domain goes by its IRI or its short name. */
export interface Selector {
  readonly id?: string;
  readonly kind?: string;
  readonly element?: string;
  readonly domain?: string;
}

/** An operator's own step, of kind `component`, added to every slice. */
export interface Component {
  readonly id: string;
  readonly after?: Selector;
  readonly before?: Selector;
}

/** A dependency between whichever steps of a slice the selectors match. */
export interface Guard {
  readonly on: Selector;
  readonly by: Selector;
  readonly relevant: Direction;
  readonly enabled: State;
}

export interface Settings {
  /** A step goes to the first that matches it. */
  readonly handlers: readonly { readonly for?: Selector; readonly handler: Handler }[];
  /** By domain: the keys of producers for which this controller signs. */
  readonly keys: ReadonlyMap<string, SigningKey>;
  /** Refuse the labels of producers that advertise no key, too. */
  readonly requireSignatures: boolean;
  readonly components: readonly Component[];
  readonly guards: readonly Guard[];
  /** Tries of one action before the slice is rolled back. */
  readonly attempts: number;
  /** The wait after the first failure. It doubles with each further one, up to `maxBackoffSeconds`. */
  readonly backoffSeconds: number;
  readonly maxBackoffSeconds: number;
  /** For one call of a handler. */
  readonly timeoutSeconds: number;
  /** Between probes of a slice that is up. */
  readonly probeSeconds: number;
  /** How long a silent controller keeps its slices. */
  readonly claimSeconds: number;
  /** Handler calls under way at once, over all slices. */
  readonly concurrency: number;
}

export const DEFAULT_SETTINGS: Omit<Settings, 'handlers'> = {
  keys: new Map(),
  requireSignatures: false,
  components: [],
  guards: [],
  attempts: 5,
  backoffSeconds: 1,
  maxBackoffSeconds: 60,
  timeoutSeconds: 300,
  probeSeconds: 30,
  claimSeconds: 15,
  concurrency: 128,
};

/** In milliseconds. Spread a little, so that steps that failed together do not return together. */
export function backoff({ backoffSeconds, maxBackoffSeconds }: Settings, failures: number): number {
  return Math.min(backoffSeconds * 2 ** (failures - 1), maxBackoffSeconds) * (750 + 250 * Math.random());
}
