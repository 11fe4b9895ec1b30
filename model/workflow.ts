import type { Command, Package } from './application.ts';
import type { CrossConnect } from './domain.ts';

export const STEP_KINDS = ['node', 'circuit', 'facet', 'software', 'process', 'barrier'] as const;

/** Who is provisioned before whom, and which tags they hand on. The steps form a DAG. */
export interface Workflow {
  readonly steps: readonly Step[];
}

export interface Step {
  /** Unique in the workflow, and kept through a modify. */
  readonly id: string;
  /** A `circuit` step joins its labels' ports, and the link's nodes in its domain, into one network. */
  readonly kind: (typeof STEP_KINDS)[number];
  /** The link of a circuit, the barrier or channel of a barrier, and otherwise the placed node. */
  readonly element: string;
  readonly domain: string;
  readonly after: readonly string[];
  readonly produces: readonly ProducedLabel[];
  readonly consumes: readonly ConsumedLabel[];
  /** Of a circuit that crosses inner wires: what each device must connect, the lowest layer first. */
  readonly actions?: readonly CrossConnect[];
  /** What a `facet`, a `software` and a `process` step do. */
  readonly binding?: Binding;
  readonly package?: Package;
  readonly process?: Command;
  /** Of a barrier that opens when this many of `after` are done. */
  readonly quorum?: number;
}

/** A facet port, as one facet instance binds it. */
export interface Binding {
  readonly instance: string;
  readonly port: string;
}

/** A label is the tag of one stretch. */
export interface ProducedLabel {
  readonly label: string;
  /** The step's own ports that carry it; none for a VLAN inside a site. */
  readonly ports: readonly string[];
  readonly planned: number;
  /** The producer may return any of these instead. */
  readonly allowed: string;
}

export interface ConsumedLabel {
  readonly label: string;
  readonly link: string;
  readonly ports: readonly string[];
  /** Present when no step produces the label, so that the plan's own tag is handed to all. */
  readonly planned?: number;
}
