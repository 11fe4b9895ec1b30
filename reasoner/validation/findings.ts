import { compact, compareText } from '../../model/collections.ts';
import type { Reason } from '../../model/reason.ts';
import type { Description } from '../../ontology/description.ts';
import { inWrittenTerms } from './written-terms.ts';

/** A reason to refuse a document, or a warning about it. */
export interface Finding extends Reason {
  readonly severity: 'error' | 'warning';
}

export interface Verdict {
  readonly reasons: readonly Reason[];
  readonly warnings: readonly Reason[];
}

export const violation = (code: string, element: string, message: string): Finding => ({
  severity: 'error',
  code,
  message,
  element,
});

export const caution = (code: string, element: string, message: string): Finding => ({
  ...violation(code, element, message),
  severity: 'warning',
});

/** What a short form implies is named after the thing that states it, so it is found on that thing's line. */
function lineOf(element: string, lines: ReadonlyMap<string, number>): number | undefined {
  for (let end = element.length; end > element.indexOf('#'); end--) {
    const line = end === element.length || '/-'.includes(element.charAt(end)) ? lines.get(element.slice(0, end)) : 0;
    if (line) return line;
    if (element.length - end > 200) break;
  }
  return undefined;
}

function reworded<T extends Reason>(reason: T, wording: Description['wording'] = {}): T {
  const message = Object.entries(wording).reduce((text, [ours, own]) => text.replace(ours, own), reason.message);
  return { ...reason, message };
}

/** Adds where the element is described: in the first of the documents that has a line for it, or else the first. */
export function locate<T extends Reason>(reason: T, documents: readonly Description[]): T {
  for (const { name, lines, origins, wording } of documents) {
    const written = origins ? inWrittenTerms(reason, origins) : reworded(reason, wording);
    const line = (origins && written.line) ?? (lines && lineOf(reason.element, lines));
    if (line) return { ...written, file: name, line };
  }
  return compact({ ...reason, file: documents[0]?.name });
}

/** Each finding once, in an order that does not depend on how it was found. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  const distinct = new Map(findings.map((found) => [`${found.element} ${found.code} ${found.message}`, found]));
  const sorted = [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, found]) => found);
  const having = (wanted: Finding['severity']): Reason[] =>
    sorted.flatMap(({ severity, ...reason }) => (severity === wanted ? reason : []));
  return { reasons: having('error'), warnings: having('warning') };
}
