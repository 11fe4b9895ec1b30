import { Substrate } from '../embedder/substrate.ts';
import type { Domain } from '../model/domain.ts';
import type { Text } from '../ontology/text.ts';
import { plotScores } from './embedding-plot.ts';
import { Replay, type ReplayOptions } from './embedding-replay.ts';
import { NO_SCORE, type Score, scoresOf } from './embedding-score.ts';
import type { Solver } from './embedding-solver.ts';
import { readEmbeddingWorkload, testBedOf } from './embedding-workload.ts';

export interface EmbeddingSimulationOptions extends ReplayOptions {
  /** The federation, for a workload that has no substrate of its own. */
  readonly domains?: readonly Domain[] | undefined;
  /** Answers the same requests beside the embedder, on a network of its own. */
  readonly solver?: Solver | undefined;
  readonly onProgress?: ((answered: number, total: number) => void) | undefined;
}

interface Result extends Score {
  readonly acceptance: number;
  readonly millisecondsPerRequest: number;
}

export interface EmbeddingReport extends Result {
  readonly workload: string;
  /** `invalid` counts the answers that broke a rule. */
  readonly solver?: Result & { readonly invalid: number };
}

export interface EmbeddingSimulation {
  readonly report: EmbeddingReport;
  /** The report, for people. */
  readonly text: string;
  readonly trace: string;
  /** As SVG. */
  plot(): string;
}

/** Replays an online embedding workload through the embedder, and through a user's solver if there is one. */
export async function simulateEmbeddings(
  document: Pick<Text, 'name' | 'text'>,
  { onProgress, domains, solver, ...options }: EmbeddingSimulationOptions = {},
): Promise<EmbeddingSimulation> {
  const federation = domains && new Substrate(domains);
  const workload = readEmbeddingWorkload(document, federation);
  const { name = document.name, requests } = workload;
  const bed = testBedOf(workload, federation);
  const [ours, theirs] = [new Replay(bed), new Replay(bed)];
  for (const request of requests) {
    ours.embed(request, options);
    if (solver) await theirs.ask(request, solver);
    onProgress?.(ours.answers.length, requests.length);
  }
  const [scores, rivalScores] = [scoresOf(workload, ours.answers), solver && scoresOf(workload, theirs.answers)];
  const invalid = theirs.answers.filter((answer) => 'invalid' in answer).length;
  const report = {
    workload: name,
    ...resultOf(ours, scores),
    ...(rivalScores && { solver: { ...resultOf(theirs, rivalScores), invalid } }),
  };
  const trace = requests
    .map(({ id }, index) => `${JSON.stringify({ id, ...ours.answers[index], solver: theirs.answers[index] })}\n`)
    .join('');
  return { report, text: formatReport(report), trace, plot: () => plotScores(name, scores, rivalScores) };
}

function resultOf({ milliseconds }: Replay, scores: readonly Score[]): Result {
  const score = scores.at(-1) ?? NO_SCORE;
  const each = (total: number): number => Math.round((total / Math.max(1, score.requests)) * 1e4) / 1e4;
  return { ...score, acceptance: each(score.accepted), millisecondsPerRequest: each(milliseconds) };
}

function formatReport(report: EmbeddingReport): string {
  const whole = (value: number): string => value.toLocaleString('en-US');
  const { solver } = report;
  const row = (title: string, cell: (result: Result) => string): string[] => [
    title,
    cell(report),
    solver ? cell(solver) : '',
  ];
  const rows = [
    ...(solver ? [['', 'Selvedge', 'Your solver']] : []),
    row(
      'Accepted',
      ({ accepted, requests, acceptance }) =>
        `${whole(accepted)} of ${whole(requests)} (${(100 * acceptance).toFixed(1)}%)`,
    ),
    ...(solver ? [['Invalid', '', whole(solver.invalid)]] : []),
    row('Revenue', ({ revenue }) => whole(revenue)),
    row('Revenue-to-cost', ({ revenueToCost }) => revenueToCost.toFixed(3)),
    row('Time', ({ millisecondsPerRequest }) => `${millisecondsPerRequest.toFixed(2)} ms a request`),
  ];
  const lines = rows.map(([title = '', first = '', second]) =>
    `  ${title.padEnd(17)}${first.padEnd(26)}${second}`.trimEnd(),
  );
  return `${[report.workload, ...lines].join('\n')}\n`;
}
