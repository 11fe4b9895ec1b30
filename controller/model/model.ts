/**
 * A state-dependency model, after Goldsack, Murray, Farrell and Toft, "SmartFrog and Data Centre Automation". Each
 * component is up or down, and dependencies guard its changes. No order is written down: it follows from these.
 */
export interface Model {
  readonly components: readonly string[];
  readonly dependencies: readonly Dependency[];
}

export type Direction = 'setup' | 'teardown';
export type State = 'up' | 'down';

/** Each of `by` may take the `relevant` action only while each of `on` is in the `enabled` state. */
export interface Dependency {
  readonly on: readonly string[];
  readonly by: readonly string[];
  readonly relevant: Direction;
  readonly enabled: State;
  /** It is enough that this many of `on` have got there. */
  readonly quorum?: number;
}

export const GOALS: Readonly<Record<Direction, State>> = { setup: 'up', teardown: 'down' };

/** `later` is set up after `earlier`, and torn down before it. */
export function inOrder(earlier: readonly string[], later: readonly string[], quorum?: number): Dependency[] {
  return [
    { on: earlier, by: later, relevant: 'setup', enabled: 'up', ...(quorum && { quorum }) },
    { on: later, by: earlier, relevant: 'teardown', enabled: 'down' },
  ];
}
