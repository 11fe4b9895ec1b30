import { setImmediate } from 'node:timers/promises';
import { localName } from '../../model/names.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { MAX_SCRIPT_STEPS, MAX_SLICE_STEPS, Meter, OverBudgetError } from './meter.ts';
import { Renderer } from './renderer.ts';
import { type Piece, type Problem, parseTemplate, type Report, variablesOf } from './template.ts';
import { type Value, valuesOf } from './values.ts';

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
const BUILT_IN = new Set(['self', 'foreach', 'velocityCount', 'velocityHasNext']);

const PROBLEMS: Readonly<Record<Problem, { readonly code: string; readonly says: string }>> = {
  unresolved: { code: 'boot-script-unresolved', says: 'does not resolve' },
  syntax: { code: 'boot-script-syntax', says: 'is not Velocity that can be used here' },
  kept: { code: 'boot-script-differs', says: 'is kept, although Velocity would drop or change it' },
  hyphen: { code: 'boot-script-differs', says: 'is read up to its hyphen, although to Velocity it is one name' },
  machine: { code: 'boot-script-differs', says: 'is a node, which ORCA would print in full; call its Name()' },
};

/** One element's script, parsed once for all of its members. */
class Script {
  readonly warnings = new Map<string, Reason>();
  readonly #parsed = new Map<string, readonly Piece[]>();
  readonly #variables: ReadonlySet<string>;
  #hasKept = false;

  constructor(
    readonly job: ScriptJob,
    readonly values: ReadonlyMap<string, Value>,
  ) {
    this.#variables = variablesOf(job.template);
  }

  render(self: Value, meter: Meter): string {
    const isKnown = (name: string): boolean => BUILT_IN.has(name) || this.#variables.has(name) || this.values.has(name);
    const parse = (text: string): readonly Piece[] => {
      if (!this.#parsed.has(text)) this.#parsed.set(text, parseTemplate(text, isKnown, meter, this.#report));
      return this.#parsed.get(text) as Piece[];
    };
    const given = (name: string): Value => (name === 'self' ? self : this.values.get(name));
    return new Renderer(given, meter, this.#report, parse).render(this.job.template);
  }

  warn(code: string, problem: string): void {
    const { element } = this.job;
    this.warnings.set(problem, { code, message: `The boot script of ${localName(element)}${problem}.`, element });
  }

  /** A script's banners are all alike, so only the first is reported. */
  readonly #report: Report = (problem, { text, line }) => {
    if (this.warnings.size >= MAX_WARNINGS_PER_SCRIPT || (problem === 'kept' && this.#hasKept)) return;
    this.#hasKept ||= problem === 'kept';
    const { code, says } = PROBLEMS[problem];
    this.warn(code, `, line ${line}: ${text.slice(0, 120).trim()} ${says}`);
  };
}

export async function expandJobs(
  jobs: readonly ScriptJob[],
  plan: Plan,
  sliceValues: Readonly<Record<string, string>>,
): Promise<BootScripts> {
  const { byId, byName } = valuesOf(plan);
  const values = new Map([...byName, ...Object.entries(sliceValues)]);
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
