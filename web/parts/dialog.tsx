import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  readonly title: string;
  readonly class?: string;
  /** The words on the button that leaves things as they are. */
  readonly dismiss?: string;
  /** The buttons beside it. */
  readonly actions: ComponentChildren;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is rendered. */
export function Dialog({ title, class: kind, dismiss = 'Cancel', actions, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opened = dialog.current;
    opened?.showModal();
    // Closing it, rather than just removing it, gives the focus back to where it was.
    return () => opened?.close();
  }, []);
  return (
    <dialog ref={dialog} class={kind} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <footer>
        <button type="button" onClick={onClose}>
          {dismiss}
        </button>
        {actions}
      </footer>
    </dialog>
  );
}
