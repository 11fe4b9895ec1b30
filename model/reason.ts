/** Why something was refused, or a warning about something that was not. Codes are stable and documented. */
export interface Reason {
  readonly code: string;
  readonly message: string;
  /** The IRI of the thing at fault. */
  readonly element: string;
  readonly domain?: string;
  readonly port?: string;
  readonly host?: string;
  /** The wires that together are the bottleneck, each as its two ports. */
  readonly wires?: readonly (readonly string[])[];
  /** Amounts are numbers in the resource's own unit; particular tags are text, such as `100-199,300`. */
  readonly needed?: number | string;
  readonly free?: number | string;
  /** True if the request fits the idle federation ("not now"), false if it never can. */
  readonly retryable?: boolean;
  readonly suggestion?: Suggestion;
  /** Where the element is described. */
  readonly file?: string;
  readonly line?: number;
}

/** One change to the request that makes it embed: give `element` the value of the field that is present. */
export interface Suggestion {
  readonly message: string;
  readonly element: string;
  readonly bandwidth?: number;
  /** The bit/s that one end of a link sends. `element` is then that end's interface. */
  readonly sends?: number;
  /** Any one of these tags. */
  readonly tags?: string;
  readonly domain?: string;
  readonly port?: string;
  readonly host?: string;
  /** A smaller size. More than one of the three may be present. */
  readonly cores?: number;
  readonly memory?: number;
  readonly disk?: number;
  /** The number of members of a group. */
  readonly count?: number;
  readonly splittable?: true;
  readonly maxHops?: number;
  /** In ms. */
  readonly maxLatency?: number;
  /** The beginning of the term, in RFC 3339 form. */
  readonly start?: string;
  /** Comes with `start`: the new end, for a term that states one. */
  readonly end?: string;
}
