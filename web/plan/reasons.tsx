import type { JSX } from 'preact';
import type { Reason, Suggestion } from '../api/types.ts';
import { useFirst } from '../parts/use-first.tsx';
import { withLocalTimes } from '../text/times.ts';

interface Props {
  readonly reasons: readonly Reason[];
  readonly kind: 'Reasons' | 'Warnings';
  readonly onLine?: (line: number) => void;
  /** Without it, suggestions are shown but cannot be applied. */
  readonly onFollow?: (suggestion: Suggestion) => void;
}

export function Reasons({ reasons, kind, onLine, onFollow }: Props): JSX.Element | undefined {
  const [shown, more] = useFirst(reasons, kind === 'Warnings' ? 3 : 20);
  if (reasons.length === 0) return undefined;
  return (
    <ul class={`reasons ${kind === 'Warnings' ? 'busy' : 'bad'}`} aria-label={kind}>
      {shown.map(({ code, message, line, suggestion }, index) => (
        <li key={index}>
          <p>{withLocalTimes(message)}</p>
          <p class="note">
            <code>{code}</code>
            {line !== undefined && onLine && (
              <button type="button" class="link" onClick={() => onLine(line)}>
                line {line}
              </button>
            )}
          </p>
          {suggestion && (
            <p class="suggestion">
              <span>{withLocalTimes(suggestion.message)}</span>
              <button type="button" class="primary" disabled={!onFollow} onClick={() => onFollow?.(suggestion)}>
                Apply
              </button>
            </p>
          )}
        </li>
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}
