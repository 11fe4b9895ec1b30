import type { Position } from 'cytoscape';

export interface Box {
  readonly id: string;
  readonly width: number;
  readonly height: number;
}

/** All that a layout depends on. Sizes are estimated from the text, so that fonts make no difference. */
export interface Sketch {
  /** A network, or a flow that runs across or down. */
  readonly kind: 'network' | 'across' | 'down';
  readonly boxes: readonly Box[];
  readonly edges: readonly (readonly [source: string, target: string])[];
}

/** Where a node is. In a network, its name stands above or below it, wherever fewer wires run. */
export interface Spot extends Position {
  readonly isNamedAbove?: boolean;
}

export type Layout = ReadonlyMap<string, Spot>;

export const textWidth = (text: string): number => Math.ceil(text.length * 6.6);
