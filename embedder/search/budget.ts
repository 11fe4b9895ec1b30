/** Counts search steps, never time, so that the same inputs always give the same answer. A step is about one arc. */
export class Budget {
  spent = 0;

  constructor(public limit: number) {}

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > this.limit) throw OUT_OF_STEPS;
  }

  /** Ends the innermost attempt, as if its steps had run out. */
  giveUp(): never {
    throw OUT_OF_STEPS;
  }

  /** Runs `search` with at most `steps` of what is left. Undefined if it needs more than that. */
  attempt<T>(steps: number, search: () => T): T | undefined {
    const limit = this.limit;
    this.limit = Math.min(limit, this.spent + steps);
    try {
      return search();
    } catch (error) {
      if (error !== OUT_OF_STEPS) throw error;
      return undefined;
    } finally {
      this.limit = limit;
    }
  }

  get isSpent(): boolean {
    return this.spent > this.limit;
  }
}

const OUT_OF_STEPS = new Error('The search budget is spent.');
