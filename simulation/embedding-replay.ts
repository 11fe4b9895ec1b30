import { claimsOf } from '../embedder/claims.ts';
import { embed } from '../embedder/embed.ts';
import { type Booked, type Claim, Load } from '../embedder/load.ts';
import type { Substrate } from '../embedder/substrate.ts';
import type { Plan } from '../model/plan.ts';
import { freeNetwork, type Proposal, planFor, type Solver } from './embedding-solver.ts';
import { type Id, requestOf, type TestBed, type TimedRequest } from './embedding-workload.ts';

/** An online broker has no use for a proof that a request is infeasible, so it gives up much sooner than `embed`. */
const onlineBudget = ({ wires }: Substrate): number => 110_000 + 800 * wires.length;

/** One line of the trace. `invalid` says what was wrong with a solver's answer. */
export type Answer = { readonly accepted: false; readonly invalid?: string } | ({ readonly accepted: true } & Proposal);

export interface ReplayOptions {
  /** Search steps for each request. */
  readonly budget?: number | undefined;
}

/** One contestant's network. It is asked about each request in order, and frees what one holds when its lifetime ends. */
export class Replay {
  readonly answers: Answer[] = [];
  milliseconds = 0;
  readonly #booked = new Load();
  /** The last to leave comes first. */
  readonly #live: { end: number; claims: Claim[] }[] = [];

  constructor(private readonly bed: TestBed) {}

  embed(request: TimedRequest, { budget = onlineBudget(this.bed.substrate) }: ReplayOptions): void {
    const start = performance.now();
    const booked = this.#bookedAt(request.arrival);
    const plan = embed(this.bed.substrate, requestOf(request), { booked, budget, explain: false });
    this.answers.push(plan.outcome === 'embedded' ? this.#book(request, plan) : { accepted: false });
    this.milliseconds += performance.now() - start;
  }

  async ask(request: TimedRequest, solver: Solver): Promise<void> {
    const booked = this.#bookedAt(request.arrival);
    // The solver gets copies, so nothing that it does to them can change the score.
    const question = { request: structuredClone(request), network: freeNetwork(this.bed, booked) };
    const start = performance.now();
    let answer: unknown;
    try {
      answer = await solver(question);
    } catch (cause) {
      throw new Error(`The solver failed on request ${request.id}: ${cause instanceof Error ? cause.message : cause}`, {
        cause,
      });
    }
    this.milliseconds += performance.now() - start;
    const plan = answer ? planFor(this.bed, booked, request, answer) : undefined;
    this.answers.push(
      typeof plan === 'object' ? this.#book(request, plan) : { accepted: false, ...(plan && { invalid: plan }) },
    );
  }

  #bookedAt(time: number): Booked {
    while ((this.#live.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= time)
      this.#booked.remove(this.#live.pop()?.claims ?? []);
    return this.#booked;
  }

  #book({ arrival, lifetime, nodes }: TimedRequest, plan: Plan): Answer {
    const { substrate, hostOf } = this.bed;
    const [end, claims] = [arrival + lifetime, claimsOf(substrate, plan)];
    this.#booked.add(claims);
    this.#live.splice(this.#live.findLastIndex((other) => other.end > end) + 1, 0, { end, claims });
    const machines = plan.nodes.values();
    const hostAt = (port: string | undefined): Id =>
      hostOf((port === undefined ? machines.next().value?.domain : substrate.findPort(port)?.domain.id) ?? '');
    return {
      accepted: true,
      hosts: nodes.map(({ port }) => hostAt(port)),
      paths: plan.links.map(({ paths }) => paths.flat().map(({ domain }) => hostOf(domain))),
    };
  }
}
