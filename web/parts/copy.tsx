import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const CONFIRMED_MS = 1500;

/** A name to be used elsewhere, with a button that copies it. */
export function Copyable({ text, title }: { readonly text: string; readonly title?: string }): JSX.Element {
  const shown = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), CONFIRMED_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);

  // A page that is not served over TLS or loopback has no clipboard. The name is then left selected, for Ctrl+C.
  function copy(): void {
    if (shown.current) getSelection()?.selectAllChildren(shown.current);
    navigator.clipboard?.writeText(text).then(
      () => setCopied(true),
      () => {},
    );
  }

  return (
    <span class="copyable">
      <code title={title} ref={shown}>
        {text}
      </code>{' '}
      <button type="button" class="link small" aria-label={`Copy ${text}`} onClick={copy}>
        {isCopied ? 'copied' : 'copy'}
      </button>
    </span>
  );
}
