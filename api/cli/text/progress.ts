import { styleText } from 'node:util';
import type { Notice } from '../../../controller/notice.ts';
import { counted } from '../../../embedder/refusal/wording.ts';
import type { Repairs } from '../../../leasing/provisioning/failures.ts';
import type { StepProgress } from '../../../leasing/provisioning/progress.ts';
import type { SliceView } from '../../http/views/slice.ts';
import { printable } from '../io.ts';
import { paragraphs, shortName, table } from './layout.ts';
import { reasonLines } from './reasons.ts';

const SLICE_DIGITS = 8;
const STREAMS = ['stdout', 'stderr'];

export function noticeLine({ level, message, slice, step }: Notice): string {
  const time = styleText('dim', new Date().toISOString().slice(11, 23));
  const text = level === 'warn' ? styleText('yellow', printable(message)) : printable(message);
  return [time, slice?.slice(0, SLICE_DIGITS), step && styleText('bold', printable(step.id)), text]
    .filter(Boolean)
    .join('  ');
}

/** A row for each step of the workflow, and for each other step that is still there. */
function stepRows({ workflow, provisioning, domainNames }: SliceView): string[][] {
  const begun = new Set(provisioning.steps.map(({ id, domain }) => `${id} ${domain}`));
  const waiting = workflow.steps.filter(({ id, domain }) => !begun.has(`${id} ${domain}`));
  const rowOf = ({ id = '', domain = '', state, tags = {}, error, output = {} }: Partial<StepProgress>): string[] => {
    const values = Object.entries(output).filter(
      ([name, value]) => typeof value !== 'object' && !STREAMS.includes(name),
    );
    const remark = error ?? values.map(([name, value]) => `${name}=${value}`).join(' ');
    const cells = [
      id,
      domainNames[domain] ?? shortName(domain),
      state ?? 'down',
      [...new Set(Object.values(tags))].join(', '),
      remark,
    ];
    return cells.map(printable);
  };
  const order = new Map(workflow.steps.map(({ id }, index) => [id, index]));
  const positionOf = ({ id }: { id: string }): number => order.get(id) ?? order.size;
  return [...provisioning.steps, ...waiting].sort((a, b) => positionOf(a) - positionOf(b)).map(rowOf);
}

export function progressHeadline({ id, state, provisioning, workflow }: SliceView): string {
  const up = provisioning.steps.filter((step) => step.state === 'up' && step.kind !== 'component').length;
  const isNeglected = !provisioning.controlled && provisioning.state !== provisioning.desired;
  const count = `${up} of ${counted(workflow.steps.length, 'step')} up`;
  return `Slice ${id} is ${state} and ${provisioning.state}: ${count}${isNeglected ? ', and no controller has it' : ''}.`;
}

export function progressText(slice: SliceView): string {
  return [
    styleText('bold', progressHeadline(slice)),
    ...table([['STEP', 'DOMAIN', 'STATE', 'TAGS', ''], ...stepRows(slice)]),
    ...slice.provisioning.impairedBy.map((element) => `It still uses ${printable(element)}, which is marked failed.`),
    ...slice.reasons.flatMap((reason) => reasonLines(reason, '✗')),
  ].join('\n');
}

/** What each process has printed, under its host and its exit status. */
export function outputText({ provisioning, domainNames }: SliceView): string {
  const blocks = provisioning.steps
    .filter(({ kind }) => kind === 'process')
    .map(({ id, domain = '', output = {} }) => {
      const ending = output.exitStatus === undefined ? 'not finished' : `exit status ${output.exitStatus}`;
      const linesOf = (stream: string): string[] =>
        (String(output[stream] ?? '').match(/.*\r?\n|.+/g) ?? []).map(
          (line) => `  ${styleText('dim', stream)}  ${printable(line.trimEnd())}`,
        );
      return [
        styleText('bold', printable(`${id} on ${domainNames[domain] ?? domain}: ${ending}`)),
        ...STREAMS.flatMap(linesOf),
      ];
    });
  return paragraphs(blocks) || 'No process has begun.';
}

export function repairsText(done: string, { repaired, unrepaired }: Repairs): string {
  return [
    printable(done),
    ...repaired.map((slice) => `Repaired ${slice}.`),
    ...unrepaired.flatMap(({ slice, reasons }) => [
      `Cannot repair ${slice}:`,
      ...reasons.flatMap((reason) => reasonLines(reason, '✗')),
    ]),
  ].join('\n');
}
