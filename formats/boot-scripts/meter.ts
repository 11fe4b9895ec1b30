export const MAX_SCRIPT_STEPS = 1_000_000;
export const MAX_SLICE_STEPS = 10_000_000;
/** Of blocks, brackets and strings inside each other. */
export const MAX_DEPTH = 50;
const CHARACTERS_PER_STEP = 8;

export class OverBudgetError extends Error {}

/** Counts a template's work. Text costs steps too, so one limit bounds time, memory and output. */
export class Meter {
  spent = 0;

  constructor(readonly limit: number) {}

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > this.limit) throw new OverBudgetError();
  }

  spendOnText(length: number): void {
    this.spend(length / CHARACTERS_PER_STEP);
  }
}
