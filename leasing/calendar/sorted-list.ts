import { firstIndex } from '../../model/collections.ts';

/** Items in order. Items that compare equal must be interchangeable. */
export class SortedList<Item> {
  readonly #items: Item[] = [];

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  get items(): readonly Item[] {
    return this.#items;
  }

  add(item: Item): void {
    this.#items.splice(this.#indexOf(item), 0, item);
  }

  /** The item must be in the list. */
  remove(item: Item): void {
    this.#items.splice(this.#indexOf(item), 1);
  }

  #indexOf(item: Item): number {
    return firstIndex(this.#items.length, (index) => this.compare(this.#items[index] as Item, item) >= 0);
  }
}
