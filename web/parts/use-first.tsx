import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { numberText } from '../text/amounts.ts';

/** The start of a long list, and a button that shows more of it. */
export function useFirst<Item>(items: readonly Item[], page: number): [readonly Item[], JSX.Element | undefined] {
  const [most, setMost] = useState(page);
  if (items.length <= most) return [items, undefined];
  return [
    items.slice(0, most),
    <p class="more" key="more">
      Showing {numberText(most)} of {numberText(items.length)}.
      <button type="button" onClick={() => setMost(most * 2)}>
        Show more
      </button>
    </p>,
  ];
}

/** As `useFirst`, with the selected item on top if it would not be shown otherwise. */
export function useFirstWith<Item extends { readonly id: string }>(
  selected: string,
  items: readonly Item[],
  page: number,
): ReturnType<typeof useFirst<Item>> {
  const [shown, more] = useFirst(items, page);
  return [[...items.slice(shown.length).filter(({ id }) => id === selected), ...shown], more];
}
