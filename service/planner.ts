import { DEFAULT_BUDGET, type EmbedOptions, QUICK_BUDGET } from '../embedder/embed.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { SliceFacts } from '../formats/manifest/slice-facts.ts';
import { quickThenLong, type Searcher } from '../leasing/searcher.ts';
import type { Slice } from '../leasing/slice.ts';
import type { Embedding, Plan, Refusal } from '../model/plan.ts';
import type { Reason } from '../model/reason.ts';
import type { Request } from '../model/request.ts';
import type { Source } from '../ontology/description.ts';
import { loadRules } from '../reasoner/validation/rules.ts';
import type { Answer, Calculation } from './algebra.ts';
import { Federation } from './federation.ts';
import type { ConvertFormat, ManifestFormat } from './formats.ts';
import { requireSource } from './source.ts';
import { snapshotOf } from './work/booked-snapshot.ts';
import { explained, located, type Reading } from './work/reading.ts';
import { Runner } from './work/runner.ts';
import type { TaskInput, TaskName, TaskResult } from './work/tasks.ts';
import type { Planned } from './work/writing.ts';

/** Past either of these, a job takes long enough for other callers to notice. */
const MOST_INLINE_BYTES = 48 * 1024;
const MOST_INLINE_ELEMENTS = 150;

export type DryRun = (Planned & { readonly outcome: 'embedded' }) | Refusal;

export interface PlannerOptions {
  /** A folder of the operator's own validation rules. */
  readonly rules?: string;
  /** Search steps before a request is left `undecided`. */
  readonly budget?: number;
  /** False runs everything on the calling thread, which suits a program with one caller. */
  readonly workers?: boolean;
}

/** Reads, embeds and writes, and books nothing. Small jobs run inline; large or hard ones go to a worker thread. */
export class Planner implements Searcher {
  readonly federation: Federation;
  readonly #runner: Runner;
  readonly #budget: number;
  readonly #signal: AbortSignal | undefined;

  /** With a `parent`, it shares that planner's federation and threads. */
  constructor(
    { rules, budget = DEFAULT_BUDGET, workers = true }: PlannerOptions,
    parent?: Planner,
    signal?: AbortSignal,
  ) {
    const runner = parent ? parent.#runner : new Runner(loadRules(rules === undefined ? [] : [rules]), workers);
    this.#runner = runner;
    this.#budget = budget;
    this.#signal = signal;
    this.federation =
      parent?.federation ??
      new Federation(runner.rules, workers ? (name, input) => runner.run(name, input, 'worker') : undefined);
  }

  /** This planner for one caller: its jobs in worker threads stop when the signal aborts. */
  until(signal: AbortSignal | undefined): Planner {
    return signal ? new Planner({ budget: this.#budget }, this, signal) : this;
  }

  async read(source: Source): Promise<Reading> {
    requireSource(source);
    return this.#run('read', { source, classes: this.federation.knowledge.classes }, isLong(source.content));
  }

  readModified(source: Source, { id, document, plan }: Slice): Promise<Reading> {
    const isHeavy = isLong(source.content) || isLong(document);
    const { classes } = this.federation.knowledge;
    return this.#run('readModified', { source, classes, triples: document, plan, id }, isHeavy);
  }

  /** The steps that a request may search for on this thread; none, if it is large. */
  quickBudget(request: Request): number {
    return isLarge(request) ? 0 : Math.min(QUICK_BUDGET, this.#budget);
  }

  /** The search with the whole budget, for what the quick one leaves undecided. */
  search(substrate: Substrate, request: Request, { booked, ...options }: EmbedOptions = {}): Promise<Embedding> {
    const input = {
      ...options,
      request,
      budget: Math.min(options.budget ?? Infinity, this.#budget),
      booked: booked && snapshotOf(substrate, booked),
    };
    return this.#run('search', input, true, substrate);
  }

  /** Reads a request and embeds it: on the idle federation, unless `embedder` knows what is booked. */
  async plan(
    source: Source,
    embedder = (request: Request) =>
      quickThenLong(this, (search) => search({ substrate: this.federation.substrate, request })),
  ): Promise<DryRun> {
    const reading = await this.read(source);
    if (reading.outcome === 'invalid') return explained(reading);
    const { request, triples } = reading;
    const embedding = await embedder(request);
    if (embedding.outcome !== 'embedded') return explained(embedding, reading);
    const ofPlan = [...embedding.warnings, ...(await this.checkScripts(request, embedding))];
    const warnings = [...reading.warnings, ...located(ofPlan, reading)];
    return { outcome: 'embedded', request, triples, plan: { ...embedding, warnings } };
  }

  async checkScripts(request: Request, plan: Plan, slice?: SliceFacts): Promise<readonly Reason[]> {
    if (!request.nodes.some(({ bootScript }) => bootScript)) return [];
    return this.#run('checkScripts', { request, plan, slice }, isLarge(request));
  }

  manifest(planned: Planned, format: ManifestFormat): Promise<string> {
    const substrate = format === 'rspec' ? this.federation.substrate : undefined;
    return this.#run('manifest', { ...planned, format }, hasLongManifest(planned), substrate);
  }

  async convert(source: Source, to: ConvertFormat): Promise<string> {
    requireSource(source);
    return this.#run('convert', { source, to }, isLong(source.content));
  }

  /** Answers one XML-RPC call to the converter. Anyone may send one, so none of it is read on this thread. */
  answerConverter(call: Source): Promise<string> {
    return this.#runner.run('answerConverter', call, 'public', { signal: this.#signal });
  }

  readLocalPart(order: TaskInput<'readLocalPart'>): Promise<TaskResult<'readLocalPart'>> {
    return this.#run('readLocalPart', order, isLong(order.rspec), this.federation.substrate);
  }

  sliverManifest(order: TaskInput<'sliverManifest'>): Promise<TaskResult<'sliverManifest'>> {
    return this.#run('sliverManifest', order, hasLongManifest(order), this.federation.substrate);
  }

  advertisementRspec(order: TaskInput<'advertisementRspec'>): Promise<string> {
    const { substrate } = this.federation;
    return this.#run('advertisementRspec', order, substrate.domains.length > MOST_INLINE_ELEMENTS, substrate);
  }

  nmlTopology(order: TaskInput<'nmlTopology'>): Promise<string> {
    const { substrate } = this.federation;
    return this.#run('nmlTopology', order, substrate.ports.length > MOST_INLINE_ELEMENTS, substrate);
  }

  follow(following: TaskInput<'follow'>): Promise<TaskResult<'follow'>> {
    return this.#run(
      'follow',
      { ...following, classes: this.federation.knowledge.classes },
      isLong(following.document),
    );
  }

  calculate(calculation: Calculation): Promise<Answer> {
    return this.#run('calculate', { calculation, budget: this.#budget }, true);
  }

  async close(): Promise<void> {
    await this.#runner.close();
  }

  #run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    isHeavy: boolean,
    substrate?: Substrate,
  ): Promise<TaskResult<Name>> {
    return this.#runner.run(name, input, isHeavy ? 'worker' : 'inline', { substrate, signal: this.#signal });
  }
}

function isLong({ length }: Source['content']): boolean {
  return length > MOST_INLINE_BYTES;
}

function hasLongManifest({ request, triples }: Planned): boolean {
  return isLarge(request) || (typeof triples === 'string' && isLong(triples));
}

/** A few lines can ask for a group of thousands. */
function isLarge({ nodes, links }: Request): boolean {
  return nodes.reduce((count, { group }) => count + (group?.members.length ?? 1), links.length) > MOST_INLINE_ELEMENTS;
}
