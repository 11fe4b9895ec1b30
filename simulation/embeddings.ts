import type { Text } from '../ontology/text.ts';
import { plotScores } from './embedding-plot.ts';
import { type Answer, type ReplayOptions, replayEmbeddings } from './embedding-replay.ts';
import { NO_SCORE, type Score, scoresOf } from './embedding-score.ts';
import { readEmbeddingWorkload } from './embedding-workload.ts';

export interface EmbeddingSimulationOptions extends ReplayOptions {
  readonly onProgress?: (answered: number, total: number) => void;
}

export interface EmbeddingReport extends Score {
  readonly workload: string;
  readonly acceptance: number;
  readonly millisecondsPerRequest: number;
}

export interface EmbeddingSimulation {
  readonly report: EmbeddingReport;
  /** The report, for people. */
  readonly text: string;
  readonly trace: string;
  /** As SVG. */
  plot(): string;
}

/** Replays an online embedding workload through the embedder. */
export function simulateEmbeddings(
  document: Text,
  { onProgress, ...options }: EmbeddingSimulationOptions = {},
): EmbeddingSimulation {
  const workload = readEmbeddingWorkload(document);
  const name = workload.name ?? document.name;
  const answers: Answer[] = [];
  const start = performance.now();
  for (const answer of replayEmbeddings(workload, options)) {
    answers.push(answer);
    onProgress?.(answers.length, workload.requests.length);
  }
  const elapsed = performance.now() - start;
  const scores = scoresOf(workload, answers);
  const score = scores.at(-1) ?? NO_SCORE;
  const each = (total: number): number => Math.round((total / Math.max(1, score.requests)) * 1e4) / 1e4;
  const report = { workload: name, ...score, acceptance: each(score.accepted), millisecondsPerRequest: each(elapsed) };
  const trace = answers.map((answer) => `${JSON.stringify(answer)}\n`).join('');
  return { report, text: formatReport(report), trace, plot: () => plotScores(name, scores) };
}

function formatReport(report: EmbeddingReport): string {
  const whole = (value: number): string => value.toLocaleString('en-US');
  return `${report.workload}
  Accepted         ${whole(report.accepted)} of ${whole(report.requests)} (${(100 * report.acceptance).toFixed(1)}%)
  Revenue          ${whole(report.revenue)}
  Revenue-to-cost  ${report.revenueToCost.toFixed(3)}
  Time             ${report.millisecondsPerRequest.toFixed(2)} ms a request
`;
}
