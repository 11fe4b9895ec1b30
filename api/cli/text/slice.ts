import { styleText } from 'node:util';
import { formatSeconds } from '../../../model/units.ts';
import type { EventView, SliceSummary, SliceView } from '../../http/views/slice.ts';
import { printable } from '../io.ts';
import { paragraphs, shortName, table } from './layout.ts';
import { reasonLines } from './reasons.ts';

export function statusText({ id, state, term, redeemBy, reasons }: SliceSummary): string {
  const span = term ? `, from ${formatSeconds(term.start)} to ${formatSeconds(term.end)}` : '';
  const lapse = state === 'ticketed' && redeemBy ? ` Redeem it by ${formatSeconds(redeemBy)}.` : '';
  return paragraphs([
    [styleText('bold', `Slice ${id} is ${state}${span}.${lapse}`)],
    reasons.flatMap((reason) => reasonLines(reason, styleText('red', '✗'))),
  ]);
}

export async function sliceText(slice: SliceView, history: readonly EventView[] = []): Promise<string> {
  const { planText } = await import('./plan.ts');
  const events = history.map(({ at, event, state, detail = '' }) => [
    formatSeconds(at),
    event,
    state,
    printable(detail),
  ]);
  return paragraphs([
    [statusText(slice)],
    // The plan of a queued slice only shows that it can fit, and promises nothing.
    slice.state === 'queued' ? [] : [planText(slice, (id) => slice.domainNames[id] ?? id)],
    events.length > 0 ? [styleText('bold', 'History'), ...table(events)] : [],
  ]);
}

export function listText(slices: readonly SliceSummary[]): string {
  if (slices.length === 0) return 'No slices.';
  const rows = slices.map(({ id, state, owner, name, request, nodeCount, linkCount, term, reasons }) => [
    id,
    state + (reasons.length > 0 ? ' (!)' : ''),
    owner,
    shortName(name ?? request),
    `${nodeCount}`,
    `${linkCount}`,
    term ? formatSeconds(term.start) : '',
    term ? formatSeconds(term.end) : '',
  ]);
  return table([['ID', 'STATE', 'OWNER', 'REQUEST', 'NODES', 'LINKS', 'START', 'END'], ...rows], '').join('\n');
}
