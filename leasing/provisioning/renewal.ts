import { wantedBy } from '../scheduler/terms.ts';
import type { Slice } from '../slice.ts';

interface NextRenewal {
  readonly due: number;
  readonly end: number;
}

/** A lease that asks for it gains its first term's length again, when half that length is left. */
export function nextRenewal({ state, request, run, createdAt, notAfter = Infinity }: Slice): NextRenewal | undefined {
  if (!request.term.autoRenew || state !== 'active' || !run || run.end >= notAfter) return undefined;
  const first = wantedBy(request, createdAt);
  if ('code' in first) return undefined;
  const length = first.end - first.start;
  return { due: run.end - length / 2, end: Math.min(run.end + length, notAfter) };
}
