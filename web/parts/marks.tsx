import type { ComponentChildren, JSX } from 'preact';
import type { Problem } from '../api/client.ts';
import { inWords } from '../text/names.ts';
import { withLocalTimes } from '../text/times.ts';

export type Tone = 'good' | 'busy' | 'bad' | 'planned' | 'quiet';

const TONES: Readonly<Record<string, Tone>> = {
  embedded: 'good',
  active: 'good',
  up: 'good',
  reserved: 'planned',
  ticketed: 'busy',
  queued: 'busy',
  suspending: 'busy',
  suspended: 'busy',
  undecided: 'busy',
  'setting-up': 'busy',
  modifying: 'busy',
  'tearing-down': 'busy',
  impaired: 'busy',
  'in-maintenance': 'busy',
  'maintenance-due': 'planned',
  backup: 'busy',
  rerouted: 'busy',
  lost: 'bad',
  added: 'good',
  changed: 'planned',
  removed: 'bad',
  failed: 'bad',
  broken: 'bad',
  invalid: 'bad',
  infeasible: 'bad',
  unreadable: 'bad',
};

/** The colour of an outcome, or of the state of a lease or a step. */
export const toneOf = (state: string): Tone => TONES[state] ?? 'quiet';

export function Badge({ state }: { readonly state: string }): JSX.Element {
  return <span class={`badge ${toneOf(state)}`}>{inWords(state)}</span>;
}

/** From this share on, something counts as nearly full. */
export const NEARLY_FULL = 0.8;

/** Only a picture: the figure stands beside it. */
export function Meter({ share }: { readonly share: number }): JSX.Element {
  const width = share > 0 ? `max(3px, ${Math.min(1, share) * 100}%)` : 0;
  return (
    <span class={`meter ${share >= NEARLY_FULL ? 'busy' : 'planned'}`}>
      <span style={{ width }} />
    </span>
  );
}

export function Trouble({ problem }: { readonly problem: Problem | undefined }): JSX.Element | undefined {
  return (
    problem && (
      <p class="trouble" role="alert">
        {withLocalTimes(problem.message)}
      </p>
    )
  );
}

export function Empty({ children }: { readonly children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

/** A sign of work. It appears after a moment, so that a quick answer does not make it flicker. */
export function Working({ children }: { readonly children: ComponentChildren }): JSX.Element {
  return (
    <p class="working" role="status">
      {children}
    </p>
  );
}

/** A name that is cut to fit, and can be read whole by pointing at it. */
export function Name({ of: name, class: kind = '' }: { readonly of: string; readonly class?: string }): JSX.Element {
  return (
    <span class={`name ${kind}`} title={name}>
      {name}
    </span>
  );
}
