/** Who is provisioned before whom, and which tags they hand on. The steps form a DAG. */
export interface Workflow {
  readonly steps: readonly Step[];
}

export interface Step {
  /** Unique in the workflow, and kept through a modify. */
  readonly id: string;
  /** A `circuit` step joins its labels' ports, and the link's nodes in its domain, into one network. */
  readonly kind: 'node' | 'circuit';
  readonly element: string;
  readonly domain: string;
  readonly after: readonly string[];
  readonly produces: readonly ProducedLabel[];
  readonly consumes: readonly ConsumedLabel[];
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
