import { createHash } from 'node:crypto';
import { type Denial, deny, isDenial } from '../denial.ts';
import type { Reader } from '../ledger/reader.ts';
import type { Slice } from '../slice.ts';
import { changeSlice, findSlice } from './change-slice.ts';
import type { Draft } from './draft.ts';
import type { Journal } from './journal.ts';

/** A caller's key for one call, and all that the call asks. */
export interface Idempotency {
  readonly key: string;
  readonly body: string;
}

export const digestOf = (...parts: readonly unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64url');

/** What the call gave when it was first made; undefined if it is new. */
export async function recall(
  journal: Journal,
  reader: Reader,
  owner: string,
  { key, body }: Idempotency,
): Promise<Slice | Denial | undefined> {
  const receipt = await reader.get('receipt', digestOf(owner, key));
  if (!receipt) return undefined;
  if (receipt.digest === digestOf(body)) return findSlice(journal, reader, receipt.slice);
  const message = 'This idempotency key has been used for another request. Use a new key.';
  return deny('invalid', { code: 'idempotency-key-reused', message, element: receipt.slice });
}

export function remember(draft: Draft, { id, owner }: Slice, { key, body }: Idempotency): void {
  draft.set('receipt', digestOf(owner, key), { digest: digestOf(body), slice: id }, id);
}

/** As `changeSlice`, but a call whose key has made a change already gets the slice as it stands, and changes nothing. */
export function changeOnce<Loaded>(
  journal: Journal,
  id: string,
  idempotency: Idempotency | undefined,
  decide: (draft: Draft, slice: Slice, loaded: Loaded | undefined) => Slice | Denial,
  load?: (reader: Reader) => Promise<Loaded | undefined>,
): Promise<Slice | Denial> {
  return changeSlice(
    journal,
    id,
    (draft, slice, [earlier, loaded]: readonly [Slice | Denial | undefined, Loaded | undefined]) => {
      if (earlier) return isDenial(earlier) ? earlier : draft.latest(earlier);
      const result = decide(draft, slice, loaded);
      if (idempotency && !isDenial(result)) remember(draft, slice, idempotency);
      return result;
    },
    async (reader) => {
      const slice = idempotency && (await findSlice(journal, reader, id));
      return [slice && (await recall(journal, reader, slice.owner, idempotency)), await load?.(reader)] as const;
    },
  );
}
