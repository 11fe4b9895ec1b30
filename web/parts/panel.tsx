import type { ComponentChildren, JSX } from 'preact';

interface Props {
  readonly title: string;
  /** Shown beside the title. */
  readonly note?: ComponentChildren;
  readonly tools?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Panel({ title, note, tools, class: kind = '', children }: Props): JSX.Element {
  return (
    <section class={`panel ${kind}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="note">{note}</span>
        {tools}
      </header>
      {children}
    </section>
  );
}
