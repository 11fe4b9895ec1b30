import type { JSX } from 'preact';
import { Badge } from '../parts/marks.tsx';
import type { Federation } from './federation.ts';

interface Props {
  readonly of: { readonly id: string; readonly failed?: true };
  readonly federation: Federation;
}

/** Whether a domain, port or host is in service. */
export function Service({ of: { failed } }: Props): JSX.Element | undefined {
  return failed && <Badge state="failed" />;
}
