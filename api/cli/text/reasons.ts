import { styleText } from 'node:util';
import { counted } from '../../../embedder/refusal/wording.ts';
import type { Reason } from '../../../model/reason.ts';
import { printable } from '../io.ts';
import { headlineText, paragraphs } from './layout.ts';

export interface Verdict {
  readonly outcome: string;
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

/** `file` is where the reasons that give only a line point. */
export function verdictText(verdict: Verdict, file?: string): string {
  const colour = verdict.outcome === 'valid' ? 'green' : 'red';
  return paragraphs([
    [headlineText(headlineOf(verdict), colour)],
    verdict.reasons.flatMap((reason) => reasonLines(reason, styleText('red', '✗'), file)),
    warningLines(verdict.warnings, file),
  ]);
}

function headlineOf({ outcome, reasons, warnings }: Verdict): string {
  switch (outcome) {
    case 'valid':
      return warnings.length > 0 ? `Valid, with ${counted(warnings.length, 'warning')}.` : 'Valid.';
    case 'invalid':
      return `Invalid: ${counted(reasons.length, 'fault')}.`;
    case 'infeasible':
      return reasons.every(({ retryable }) => retryable)
        ? 'Infeasible for now: others hold what it needs.'
        : 'Infeasible: no plan can satisfy this request.';
    case 'undecided':
      return 'Undecided: the search ran out of budget, with neither a plan nor a proof that there is none.';
    default:
      return 'Refused.';
  }
}

export function warningLines(warnings: readonly Reason[], file?: string): string[] {
  if (warnings.length === 0) return [];
  return [
    styleText('bold', 'Warnings'),
    ...warnings.flatMap((reason) => reasonLines(reason, styleText('yellow', '!'), file)),
  ];
}

export function reasonLines(reason: Reason, mark: string, ownFile?: string): string[] {
  const { code, message, element, line, suggestion, file = line === undefined ? undefined : ownFile } = reason;
  const place = file === undefined ? '' : `  ${file}${line === undefined ? '' : `:${line}`}`;
  return [
    `  ${mark} ${printable(message)}`,
    `    ${styleText('dim', printable(`${code}${place}  ${element}`))}`,
    ...(suggestion ? [`    ${styleText('green', `→ ${printable(suggestion.message)}`)}`] : []),
  ];
}
