import { styleText } from 'node:util';
import { counted } from '../../../embedder/refusal/wording.ts';
import { formatBandwidth, formatSeconds } from '../../../model/units.ts';
import type { AvailabilityView } from '../../http/views/availability.ts';
import type { ImpactView, SingleFailuresView } from '../../http/views/impact.ts';
import type { WindowView } from '../../http/views/maintenance.ts';
import { printable } from '../io.ts';
import { paragraphs, shortName, table } from './layout.ts';
import { reasonLines, warningLines } from './reasons.ts';

const span = ({ start, end }: { start: string; end: string }): string =>
  `from ${formatSeconds(start)} to ${formatSeconds(end)}`;

/** Such as `2 lost, 1 rerouted`. */
function tally(slices: readonly { readonly effect: string }[]): string {
  const effects = slices.map(({ effect }) => effect).sort();
  return [...new Set(effects)]
    .map((effect) => `${effects.filter((one) => one === effect).length} ${effect}`)
    .join(', ');
}

export function windowText(window: WindowView): string {
  const { id, element, slices } = window;
  return paragraphs([
    [styleText('bold', `Window ${id}`), `${printable(element)} is out of service ${span(window)}.`],
    slices.length > 0
      ? table([['SLICE', 'EFFECT'], ...slices.map(({ id, effect }) => [id, effect])], '')
      : ['It hits no slice.'],
  ]);
}

export function windowsText(windows: readonly WindowView[]): string {
  if (windows.length === 0) return 'No maintenance is planned.';
  const rows = windows.map(({ id, element, start, end, slices, message = '' }) =>
    [id, element, formatSeconds(start), formatSeconds(end), tally(slices) || '-', message].map(printable),
  );
  return table([['ID', 'ELEMENT', 'START', 'END', 'SLICES', 'WHY'], ...rows], '').join('\n');
}

export function impactText({ slices, backupsHit }: ImpactView): string {
  const rows = slices.map(({ id, owner, effect }) => [id, printable(owner), effect]);
  return paragraphs([
    [rows.length > 0 ? `It would hit ${counted(rows.length, 'slice')}: ${tally(slices)}.` : 'It would hit no traffic.'],
    rows.length > 0 ? table([['SLICE', 'OWNER', 'EFFECT'], ...rows], '') : [],
    backupsHit.length > 0 ? [`It would hit only the backup path of ${backupsHit.join(', ')}.`] : [],
  ]);
}

export function singleFailuresText({ failures }: SingleFailuresView): string {
  if (failures.length === 0) return 'No single failure would lose a slice.';
  const rows = failures.map(({ element, kind = '-', lost }) => [printable(element), kind, `${lost.length}`]);
  return table([['ELEMENT', 'KIND', 'SLICES LOST'], ...rows], '').join('\n');
}

type Room = AvailabilityView['links'][number]['periods'][number];

function roomCells({ available, bandwidth, ends }: Omit<Room, 'start' | 'end'>): string[] {
  if (!available) return ['cannot be had'];
  const tags = ends.map(({ port, tags }) => `${shortName(port)}: ${tags}`);
  return [bandwidth === null ? 'no limit' : formatBandwidth(bandwidth), ...tags];
}

export function availabilityText(result: AvailabilityView): string {
  const changing = result.links.filter(({ periods }) => periods.length > 1);
  return paragraphs([
    [
      styleText('bold', `What can be booked ${span(result)}`),
      ...table(result.links.map((link) => [shortName(link.id), ...roomCells(link)])),
    ],
    ...changing.map(({ id, periods }) => [
      styleText('bold', `${shortName(id)}, for a part of that time`),
      ...table(periods.map((period) => [span(period), ...roomCells(period)])),
    ]),
    result.reasons.flatMap((reason) => reasonLines(reason, styleText('red', '✗'))),
    warningLines(result.warnings),
  ]);
}
