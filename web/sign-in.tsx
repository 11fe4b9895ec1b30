import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface Props {
  readonly wasRefused: boolean;
  readonly onToken: (token: string) => void;
}

export function SignIn({ wasRefused, onToken }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  function submit(event: Event): void {
    event.preventDefault();
    onToken(field.current?.value.trim() ?? '');
  }

  return (
    <main class="sign-in">
      <form class="panel" onSubmit={submit}>
        <h1 class="brand">
          <img src="console/icon.svg" alt="" />
          Selvedge
        </h1>
        <p>
          This server needs a token. Its operator makes one with <code>selvedge token create</code>.
        </p>
        <label>
          Token
          <input type="password" autocomplete="off" required pattern="\s*[!-~]+\s*" ref={field} />
        </label>
        {wasRefused && (
          <p class="trouble" role="alert">
            That token is unknown or has been revoked.
          </p>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
