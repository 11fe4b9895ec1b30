import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { CallerContext } from '../api/session.ts';
import type { Federation } from '../federation/federation.ts';
import { Badge } from '../parts/marks.tsx';
import { TakeOutDialog } from './take-out-dialog.tsx';

interface Props {
  readonly of: { readonly id: string; readonly failed?: true };
  readonly federation: Federation;
}

/** Whether a domain, port or host is in service, and for operators a way to take it out. */
export function Service({ of: part, federation }: Props): JSX.Element {
  const isOperator = useContext(CallerContext)?.role === 'operator';
  const [isOpen, setOpen] = useState(false);
  const trouble = federation.troubleAmong([part]);
  const label = `Take ${federation.nameOf(part.id)} out of service`;
  return (
    <>
      {trouble && <Badge state={trouble} />}{' '}
      {isOperator && (
        <button type="button" class="link small" aria-label={label} onClick={() => setOpen(true)}>
          take out…
        </button>
      )}
      {isOpen && <TakeOutDialog title={label} element={part.id} onClose={() => setOpen(false)} />}
    </>
  );
}
