import { setImmediate } from 'node:timers/promises';
import { localName } from '../../model/names.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { variablesOf } from './islands.ts';
import { MAX_SCRIPT_STEPS, MAX_SLICE_STEPS, Meter, OverBudgetError } from './meter.ts';
import { Renderer } from './renderer.ts';
import { type Piece, parseTemplate, type Report } from './template.ts';
import { valuesOf } from './values.ts';

export interface BootScripts {
  /** By the id of each placed node that has a script. */
  readonly scripts: ReadonlyMap<string, string>;
  readonly warnings: readonly Reason[];
}

/** A requested node or group, and the placed nodes that run its script. */
export interface ScriptJob {
  readonly element: string;
  readonly template: string;
  readonly nodes: string[];
}

const MAX_WARNINGS_PER_SCRIPT = 20;
const STEPS_BETWEEN_YIELDS = 100_000;
const BUILT_IN = new Set(['self', 'foreach', 'velocityCount']);

const PROBLEMS = {
  'boot-script-unresolved': 'does not resolve',
  'boot-script-syntax': 'is not Velocity that can be used here',
} as const;

/** One element's script, parsed once for all of its members. */
class Script {
  readonly warnings = new Map<string, Reason>();
  readonly #parsed = new Map<string, readonly Piece[]>();
  readonly #variables: ReadonlySet<string>;

  constructor(
    readonly job: ScriptJob,
    readonly values: Readonly<Record<string, unknown>>,
  ) {
    this.#variables = variablesOf(job.template);
  }

  render(self: unknown, meter: Meter): string {
    const isKnown = (name: string): boolean => BUILT_IN.has(name) || this.#variables.has(name) || name in this.values;
    const parse = (text: string): readonly Piece[] => {
      if (!this.#parsed.has(text)) this.#parsed.set(text, parseTemplate(text, isKnown, meter, this.#report));
      return this.#parsed.get(text) as Piece[];
    };
    const context = Object.assign(Object.create(this.values), { self });
    return new Renderer(parse(this.job.template), meter, this.#report, parse).render(context);
  }

  warn(code: string, problem: string): void {
    const { element } = this.job;
    this.warnings.set(problem, { code, message: `The boot script of ${localName(element)}${problem}.`, element });
  }

  readonly #report: Report = (code, { text, line }) => {
    if (this.warnings.size >= MAX_WARNINGS_PER_SCRIPT) return;
    this.warn(code, `, line ${line}: ${text.slice(0, 120).trim()} ${PROBLEMS[code]}`);
  };
}

export async function expandJobs(
  jobs: readonly ScriptJob[],
  plan: Plan,
  sliceValues: Readonly<Record<string, string | undefined>>,
): Promise<BootScripts> {
  const { byId, byName } = valuesOf(plan);
  // With no prototype, a name such as `constructor` finds nothing.
  const values = Object.assign(Object.create(null), Object.fromEntries(byName), sliceValues);
  const scripts = new Map<string, string>();
  const warnings: Reason[] = [];
  let spent = 0;
  let nextYield = STEPS_BETWEEN_YIELDS;
  for (const job of jobs) {
    const script = new Script(job, values);
    const sameForAll = !job.template.includes('self');
    let text: string | undefined;
    try {
      for (const node of job.nodes) {
        const meter = new Meter(Math.min(MAX_SCRIPT_STEPS, MAX_SLICE_STEPS - spent));
        try {
          if (sameForAll && text !== undefined) meter.spendOnText(text === job.template ? 0 : text.length);
          else text = script.render(byId.get(node), meter);
        } finally {
          spent += Math.min(meter.spent, meter.limit);
        }
        scripts.set(node, text);
        if (spent < nextYield) continue;
        nextYield = spent + STEPS_BETWEEN_YIELDS;
        await setImmediate();
      }
    } catch (error) {
      for (const node of job.nodes) scripts.set(node, job.template);
      if (error instanceof OverBudgetError)
        script.warn('boot-script-limit', ' takes too many steps, so it is not expanded');
      else script.warn('boot-script-syntax', ' cannot be evaluated, so it is not expanded');
      await setImmediate();
    }
    warnings.push(...script.warnings.values());
  }
  return { scripts, warnings };
}
