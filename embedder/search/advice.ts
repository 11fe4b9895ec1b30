/**
 * The routes to try first for a link: its path and then its backup, or the legs of its tree. Advice only orders the
 * search's choices. So a method that gives it need not be complete, and what it overlooks cannot reach a plan.
 */
export type Advice = readonly AdvisedLeg[];

export interface AdvisedLeg {
  readonly arcs: readonly number[];
  /** In a tree: the branch that the leg leaves, with the tag that its legs share, if any. */
  readonly from?: { readonly switch: number; readonly tag?: number | undefined };
  /** In a tree: the switch of the branch that it leads to, or the complement of a terminal's position. */
  readonly to?: number;
}
