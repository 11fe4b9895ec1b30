import type { Interval } from '../lease.ts';

/** A moment at which the level changes, as a node of a treap ordered by time. */
interface Step {
  readonly time: number;
  readonly priority: number;
  change: number;
  /** How many holds begin or end here. */
  uses: number;
  /** Over the subtree: the net change, and the highest level reached from zero. */
  sum: number;
  peak: number;
  left?: Step;
  right?: Step;
}

/** How much of one resource is held through time. Each operation takes logarithmic time. */
export class Timeline {
  #root?: Step;

  /** Adds a hold, or with a sign of -1 takes back one that was added. */
  change({ start, end }: Interval, amount: number, sign: 1 | -1): void {
    this.#root = update(update(this.#root, start, sign * amount, sign), end, -sign * amount, sign);
  }

  copy(): Timeline {
    const copy = new Timeline();
    copy.#root = structuredClone(this.#root);
    return copy;
  }

  /** The most that is held at one moment of the window. */
  peak({ start, end }: Interval): number {
    let level = 0;
    for (let step = this.#root; step; step = step.time <= start ? step.right : step.left) {
      if (step.time <= start) level += sumOf(step.left) + step.change;
    }
    return Math.max(level, peakBetween(this.#root, 0, start, end));
  }
}

const sumOf = (step?: Step): number => step?.sum ?? 0;
const peakOf = (step?: Step): number => step?.peak ?? -Infinity;

/** The highest level after a step strictly between two times, where `base` is the level before the subtree. */
function peakBetween(step: Step | undefined, base: number, after: number, before: number): number {
  if (!step || (after === -Infinity && before === Infinity)) return base + peakOf(step);
  if (step.time >= before) return peakBetween(step.left, base, after, before);
  const level = base + sumOf(step.left) + step.change;
  if (step.time <= after) return peakBetween(step.right, level, after, before);
  return Math.max(
    peakBetween(step.left, base, after, Infinity),
    level,
    peakBetween(step.right, level, -Infinity, before),
  );
}

function update(step: Step | undefined, time: number, change: number, uses: number): Step | undefined {
  // Priorities shape the tree, and never an answer.
  if (!step) return { time, priority: Math.random(), change, uses, sum: change, peak: change, left: step, right: step };
  if (time === step.time) {
    step.change += change;
    step.uses += uses;
    return step.uses === 0 ? join(step.left, step.right) : refresh(step);
  }
  const [near, far] = time < step.time ? (['left', 'right'] as const) : (['right', 'left'] as const);
  const child = update(step[near], time, change, uses);
  step[near] = child;
  if (!child || child.priority <= step.priority) return refresh(step);
  step[near] = child[far];
  child[far] = refresh(step);
  return refresh(child);
}

function join(left?: Step, right?: Step): Step | undefined {
  if (!left || !right) return left ?? right;
  if (left.priority > right.priority) {
    left.right = join(left.right, right);
    return refresh(left);
  }
  right.left = join(left, right.left);
  return refresh(right);
}

function refresh(step: Step): Step {
  const level = sumOf(step.left) + step.change;
  step.sum = level + sumOf(step.right);
  step.peak = Math.max(peakOf(step.left), level, level + peakOf(step.right));
  return step;
}
