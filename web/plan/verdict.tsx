import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { call, Problem } from '../api/client.ts';
import type { Plan } from '../api/types.ts';
import { Download, MANIFEST_FILES } from '../parts/download.tsx';
import { Badge } from '../parts/marks.tsx';
import { countText } from '../text/amounts.ts';
import { Reasons } from './reasons.tsx';
import type { Attempt, Planner } from './use-planner.ts';

interface Props {
  readonly attempt: Attempt;
  readonly planner: Planner;
  readonly onLine: (line: number) => void;
}

function headlineOf(result: Plan | Problem): string {
  if (!(result instanceof Problem)) {
    const counts = Object.entries({ node: result.nodes.length, link: result.links.length }).filter(
      ([, count]) => count,
    );
    return `There is room for ${counts.map(([noun, count]) => countText(count, noun)).join(' and ') || 'it'}`;
  }
  const { outcome, reasons } = result;
  if (outcome === 'invalid') return `The request has ${countText(reasons.length, 'fault')}`;
  if (outcome === 'undecided') return 'The search ended without an answer';
  if (outcome !== 'infeasible') return 'The request cannot be read';
  return reasons.every(({ retryable }) => retryable) ? 'It does not fit now' : 'It does not fit';
}

/** Of the plan that is shown. Planning again could give other tags. */
async function manifestOf(document: string, plan: Plan, format: string): Promise<Response> {
  if (format === 'json') return Response.json(plan);
  return call(`v1/manifest?format=${format}`, { body: JSON.stringify({ document, plan }) });
}

/** The answer in a line, with its reasons and what can be done about it. */
export function Verdict({ attempt: { text, result, commented }, planner, onLine }: Props): JSX.Element {
  const isStale = text !== planner.text;
  const section = useRef<HTMLElement>(null);
  // Applying a suggestion removes the button that had the focus.
  useEffect(() => {
    if (document.activeElement === document.body) section.current?.focus({ preventScroll: true });
  }, [result]);

  return (
    <section class="panel verdict" aria-label="Verdict" tabIndex={-1} ref={section}>
      <header>
        <Badge state={result.outcome} />
        <h2 aria-live="polite">{headlineOf(result)}</h2>
        <span class="note">{!planner.isBusy && isStale && 'The text has changed since. Plan it again.'}</span>
        {!(result instanceof Problem) && (
          <>
            <Download
              name="manifest"
              formats={MANIFEST_FILES}
              disabled={isStale}
              fetchAs={(format) => manifestOf(text, result, format)}
            />
            <button type="button" class="primary" disabled={isStale} onClick={planner.book}>
              Book
            </button>
          </>
        )}
      </header>
      {commented !== undefined && (
        <p class="notice" role="status">
          The request was written anew, without its comments.
          <button type="button" onClick={() => planner.plan(commented)}>
            Undo
          </button>
        </p>
      )}
      {result instanceof Problem && (
        <Reasons
          kind="Reasons"
          reasons={result.reasons}
          onLine={onLine}
          onFollow={isStale ? undefined : planner.follow}
        />
      )}
      <Reasons kind="Warnings" reasons={result.warnings} onLine={onLine} />
    </section>
  );
}
