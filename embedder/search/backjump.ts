import type { TagSet } from '../../model/tags.ts';
import type { Budget } from './budget.ts';

/** Something that a route occupies, and that another route for the same leg could leave alone. */
export type Holding =
  | { readonly port: number }
  | { readonly arc: number }
  | { readonly risk: string }
  | { readonly domain: number }
  | { readonly scope: number; readonly tags: TagSet };

export function keyOf(holding: Holding): string {
  if ('port' in holding) return `p${holding.port}`;
  if ('risk' in holding) return `r${holding.risk}`;
  if ('arc' in holding) return `a${holding.arc}`;
  return 'domain' in holding ? `d${holding.domain}` : `${holding.scope}:${holding.tags}`;
}

/** A choice is to blame as a whole, or only for what it holds: then any alternative must give up one of those things. */
export type Blame = 'whole' | Map<string, Holding>;

/** The earlier choices that together rule out every way to go on. With none in it, the request is infeasible. */
export class Conflict {
  readonly #blamed = new Map<object, Blame>();

  blame(choice: object, holding?: Holding): this {
    const blame = this.#blamed.get(choice);
    if (!holding) this.#blamed.set(choice, 'whole');
    else if (blame !== 'whole') this.#blamed.set(choice, (blame ?? new Map()).set(keyOf(holding), holding));
    return this;
  }

  blameAll(choices: Iterable<object>): this {
    for (const choice of choices) this.blame(choice);
    return this;
  }

  /** Takes a choice out, and says what it was blamed for. */
  acquit(choice: object): Blame | undefined {
    const blame = this.#blamed.get(choice);
    this.#blamed.delete(choice);
    return blame;
  }

  absorb(other: Conflict, budget: Budget): void {
    budget.spend(10 * other.#blamed.size);
    for (const [choice, blame] of other.#blamed) {
      if (blame === 'whole') this.blame(choice);
      else for (const holding of blame.values()) this.blame(choice, holding);
    }
  }
}

/**
 * Makes one choice after another. Each time it yields the tasks that its choice calls for, and is resumed with the
 * conflict that followed. It returns a conflict when it has no choice left, or as soon as its choice was not to blame.
 * It undoes its choice in a `finally`, since an abandoned search closes it.
 */
export type Decision = Generator<readonly Task[], Conflict, Conflict>;
export type Task = () => Decision;

interface Agenda {
  readonly task: Task;
  readonly rest: Agenda | undefined;
}

/** About what a decision costs, beside crossing one arc. */
const STEPS_PER_DECISION = 150;

/**
 * Conflict-directed backjumping (Prosser, 1993). A plain search would undo its latest choice after each failure, though
 * that choice may have had nothing to do with it. Here a failure names the choices that caused it, and every later one
 * is dropped untried. No solution is lost, because the failure would recur for as long as the named choices stand.
 *
 * It keeps a stack of its own, because requests have thousands of decisions.
 * Gives what `read` makes of the first complete set of choices, or else the conflict. Either way all is undone after.
 */
export function backjump<T>(tasks: readonly Task[], budget: Budget, read: () => T): T | Conflict {
  const made: { decision: Decision; rest: Agenda | undefined }[] = [];
  let agenda = prepend(tasks, undefined);
  let conflict: Conflict | undefined;
  try {
    for (;;) {
      if (!conflict) {
        if (!agenda) return read();
        made.push({ decision: agenda.task(), rest: agenda.rest });
      }
      const latest = made.at(-1);
      if (!latest) return conflict as Conflict;
      budget.spend(STEPS_PER_DECISION);
      const step = latest.decision.next(conflict as Conflict);
      conflict = step.done ? step.value : undefined;
      if (step.done) made.pop();
      else agenda = prepend(step.value, latest.rest);
    }
  } finally {
    for (const { decision } of made.reverse()) decision.return(conflict as Conflict);
  }
}

function prepend(tasks: readonly Task[], rest: Agenda | undefined): Agenda | undefined {
  return tasks.reduceRight<Agenda | undefined>((agenda, task) => ({ task, rest: agenda }), rest);
}
