import type { Reason } from '../../model/reason.ts';

/** A reason as one line of a reply's `output`. */
export function reasonText({ code, message, line, suggestion }: Reason): string {
  return [line && `Line ${line}:`, message, suggestion?.message, `[${code}]`].filter(Boolean).join(' ');
}
