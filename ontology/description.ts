import type { Quad } from 'n3';

/** Triples in the default graph, with literals exactly as their document wrote them. */
export type Graph = readonly Quad[];

/** A document as it arrives. `name` is what errors call it. */
export interface Source {
  readonly name: string;
  readonly content: Uint8Array | string;
  /** The encoding of bytes that neither have a byte-order mark nor declare one. The default is UTF-8. */
  readonly charset?: string;
  /** What relative IRIs resolve against, unless the document says. The default is `selvedge:/request`. */
  readonly base?: string;
}

/** A document once read, whatever its format was. */
export interface Description {
  readonly name: string;
  readonly graph: Graph;
  /** The line on which each resource is described, where the format's reader knows it. */
  readonly lines?: ReadonlyMap<string, number>;
  /** What the format says in place of a term or a phrase that a fault's message may have. */
  readonly wording?: Readonly<Record<string, string>>;
  /** Of a document in the short JSON form. */
  readonly origins?: Origins;
}

/** Where the resources of a document in the short form are written, so that a fault can be put in its writer's terms. */
export interface Origins {
  readonly text: string;
  /** The path of each resource's object in the JSON. */
  readonly paths: ReadonlyMap<string, readonly (string | number)[]>;
}
