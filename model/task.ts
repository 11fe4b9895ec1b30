import type { PlacedNode } from './plan.ts';
import type { RequestNode, Setting } from './request.ts';
import type { Step } from './workflow.ts';

/** By the short name of each channel, the addresses of an instance's targets. */
export type Peers = Readonly<Record<string, readonly string[]>>;

/** What one step of one slice should be. Plain JSON. */
export interface Task {
  /** 16 hexadecimal digits, unique to the slice, step and domain: the idempotency key, and a safe name. */
  readonly key: string;
  readonly slice: string;
  /** RFC 3339. */
  readonly term: { readonly start: string; readonly end: string };
  readonly step: TaskStep;
  /** In a domain of several switches, `device` is the one that the node attaches to. */
  readonly node?: PlacedNode & Boot & { readonly device?: string };
  /** Of a node, a facet port or a process that is the source of channels. */
  readonly peers?: Peers;
  /** Of a step on a node: that node's `output.ssh`. */
  readonly ssh?: string;
  /** Of a circuit, in bit/s. */
  readonly bandwidth?: number;
  /** Of a circuit whose two directions differ: by port, the bit/s that leave through it. */
  readonly sends?: Readonly<Record<string, number>>;
  /** What the request asks of the provider: for this element, for a node's links, and for the slice as a whole. */
  readonly settings?: readonly Setting[];
  readonly produces: readonly Produced[];
  readonly consumes: readonly Consumed[];
}

/** What a machine starts with. */
export interface Boot extends Pick<RequestNode, 'image' | 'bootScript'> {
  readonly logins?: readonly Login[];
}

/** An account, with the SSH public keys that may enter it. */
export interface Login {
  readonly name: string;
  readonly keys: readonly string[];
}

/** The workflow's step without its order and labels. An operator's own component has no domain. */
export interface TaskStep extends Pick<Step, 'actions' | 'binding' | 'package' | 'process' | 'quorum'> {
  readonly id: string;
  readonly kind: string;
  readonly element: string;
  readonly domain?: string;
}

export interface Label {
  readonly label: string;
  readonly link: string;
  readonly tag: number;
  /** The step's own ports that carry the tag. */
  readonly ports: readonly LabelPort[];
  /** A shared or storage VLAN, which exists already. */
  readonly prebuilt?: true;
}

export interface LabelPort {
  readonly port: string;
  /** The other end of its wire, if it has one. */
  readonly peer?: string;
  /** Its switch, in a domain of several. */
  readonly device?: string;
  /** The tag is taken off on the way out, and put on on the way in. */
  readonly untagged?: true;
}

/** `tag` is the booked one. The producer may answer with any of `allowed` instead. */
export interface Produced extends Label {
  readonly allowed: string;
  /** The ports of all domains that carry the tag, to which a signature binds it. */
  readonly stretch: readonly string[];
}

export interface Consumed extends Label {
  /** The producer's signed label, already verified. */
  readonly token?: string;
}

export interface Outcome {
  /** By label, for those produced. One that is left out has the booked tag. */
  readonly labels?: Readonly<Record<string, IssuedLabel>>;
  /** The work goes on. The step is probed until it no longer says so, however long that takes. */
  readonly busy?: boolean;
  /** Shown with the step to the slice's owner. */
  readonly output?: Readonly<Record<string, unknown>>;
}

export interface IssuedLabel {
  readonly tag: number;
  /** A JWS, where the provider signs for itself. */
  readonly token?: string;
}
