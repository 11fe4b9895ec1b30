import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';

const PAGE = 10;

interface Props<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly selected: string | undefined;
  readonly onSelect: (id: string) => void;
  /** Where selecting is only a step: called for a click, or for Enter on the selected item. */
  readonly onChoose?: (item: Item) => void;
  readonly children: (item: Item) => ComponentChildren;
}

/** A list that is one stop for Tab, and is walked with the arrow keys. */
export function Picker<Item extends { readonly id: string }>(props: Props<Item>): JSX.Element {
  const { label, items, selected, onSelect, onChoose, children: rowOf } = props;
  const [list, chosenId] = [useRef<HTMLDivElement>(null), useId()];
  const index = items.findIndex(({ id }) => id === selected);
  useEffect(() => {
    if (selected) list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  // Keys can repeat faster than the selection comes back.
  const cursor = useRef(index);
  useEffect(() => {
    cursor.current = index;
  }, [index]);

  function move(event: KeyboardEvent): void {
    const strides: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE,
      PageUp: -PAGE,
      End: items.length,
      Home: -items.length,
    };
    const current = items[index];
    if (event.key === 'Enter' && current) onChoose?.(current);
    const stride = strides[event.key];
    if (stride === undefined) return;
    event.preventDefault();
    cursor.current = Math.max(0, Math.min(items.length - 1, cursor.current + stride));
    const item = items[cursor.current];
    if (item) onSelect(item.id);
  }

  return (
    <div
      class="picker"
      role="listbox"
      aria-label={label}
      aria-activedescendant={index < 0 ? undefined : chosenId}
      tabIndex={0}
      ref={list}
      onKeyDown={move}
    >
      {items.map((item) => (
        // biome-ignore lint/a11y: the list holds the focus and takes the keys for its options.
        <div
          key={item.id}
          id={item.id === selected ? chosenId : undefined}
          role="option"
          aria-selected={item.id === selected}
          onClick={() => (onChoose ? onChoose(item) : onSelect(item.id))}
        >
          {rowOf(item)}
        </div>
      ))}
    </div>
  );
}
