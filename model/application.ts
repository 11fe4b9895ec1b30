/** What runs on a slice, as plain data. Lists are sorted by IRI. */
export interface Application {
  readonly channels: readonly Channel[];
  readonly facetPorts: readonly FacetPort[];
  readonly instances: readonly FacetInstance[];
  readonly software: readonly Software[];
  readonly processes: readonly Process[];
  readonly barriers: readonly Barrier[];
}

/** With no `high` there is no upper limit. */
export interface Bound {
  readonly low: number;
  readonly high?: number;
}

/** What is left once component, application and deployment have each narrowed a channel. */
export interface Bounds {
  /** Of each source. */
  readonly targets: Bound;
  /** Of each target. */
  readonly sources: Bound;
  /** As many wires as the bounds allow. Otherwise a new channel has as few. */
  readonly most?: boolean;
  /** No target has two sources more than another. */
  readonly fair?: boolean;
}

/** One with a facet port or a placeholder at an end is wired apart for each facet instance that has those. */
export interface Channel extends Bounds {
  readonly id: string;
  readonly from: ChannelEnd;
  readonly to: ChannelEnd;
  /** The link on which the sources reach the targets' addresses. */
  readonly link?: string;
  /** Whether sources start after their targets. */
  readonly ordered: boolean;
}

export interface ChannelEnd {
  readonly node: string;
  /** The facet port or the placeholder, where each facet instance has an end of its own. */
  readonly facetPart?: string;
}

export interface FacetPort {
  readonly id: string;
  readonly node: string;
  /** Facet instances on one member. */
  readonly capacity?: number;
}

export interface FacetInstance {
  readonly id: string;
  readonly ports: readonly string[];
  /** By placeholder, the numbers of the members that it brings. */
  readonly members: Readonly<Record<string, readonly number[]>>;
}

export interface Package {
  readonly url: string;
  readonly file: string;
  readonly unpack: boolean;
}

export interface Software extends Package {
  readonly id: string;
  readonly on: readonly string[];
}

export interface Command {
  /** The program, then each argument. No shell reads them. */
  readonly command: readonly string[];
  readonly directory?: string;
}

export interface Process extends Command {
  readonly id: string;
  readonly on: readonly string[];
  /** Barriers, and processes on the same machine. */
  readonly after: readonly string[];
}

/** A machine of `on` arrives when it has its software, and has run those of `after` that are its own. */
export interface Barrier {
  readonly id: string;
  readonly on: readonly string[];
  readonly after: readonly string[];
  readonly quorum?: number;
}
