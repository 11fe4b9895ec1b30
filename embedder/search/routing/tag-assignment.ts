import { countTags, eachTag, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from '../../../model/tags.ts';
import type { Budget } from '../budget.ts';
import type { Stretch } from './route.ts';

/** Why a stretch cannot be given a tag beside those that have one. */
export interface Clash {
  readonly rivals: readonly Stretch[];
  /** Present if the rivals need every one of these tags in one scope, however they share them out. */
  readonly saturated?: { readonly scope: number; readonly tags: TagSet };
}

interface Scope {
  taken: TagSet;
  readonly holders: Map<number, Stretch>;
}

/** An estimate of the work of trying one tag, in steps. */
const STEPS_PER_TAG = 8;

/**
 * Gives the stretches of one request their tags. Two stretches that share a scope (a port of a translator, or a whole
 * domain that does not translate) always have different tags.
 *
 * No tag is final. When a new stretch finds none vacant, the others move over if they can, as in a bipartite matching.
 * So `add` fails only if no assignment exists, and the search for routes never has to guess tags.
 */
export class TagAssignment {
  readonly #scopes = new Map<number, Scope>();
  readonly #tags = new Map<Stretch, number>();

  constructor(private readonly budget: Budget) {}

  tagOf(stretch: Stretch): number {
    return this.#tags.get(stretch)!;
  }

  /** The tags that the stretch could carry with no other one changing. */
  choicesFor(stretch: Stretch): TagSet {
    return uniteTags(this.#vacant(stretch), tagRange(this.tagOf(stretch)));
  }

  add(stretch: Stretch): Clash | undefined {
    const lowest = this.#vacant(stretch)[0];
    if (lowest !== undefined) return void this.#assign(stretch, lowest);
    const clash = this.#saturation(stretch, new Set());
    if (clash) return clash;
    const rivals = new Set<Stretch>();
    if (this.#makeRoom([stretch], new Set(), rivals)) return undefined;
    rivals.delete(stretch);
    return { rivals: [...rivals] };
  }

  remove(stretch: Stretch): void {
    const tag = this.#tags.get(stretch);
    if (tag === undefined) return;
    this.#tags.delete(stretch);
    for (const index of stretch.scopes) {
      const scope = this.#scope(index);
      scope.taken = subtractTags(scope.taken, tagRange(tag));
      scope.holders.delete(tag);
    }
  }

  /** A search that ran out of steps may have stopped halfway through a move. */
  clear(): void {
    this.#scopes.clear();
    this.#tags.clear();
  }

  #assign(stretch: Stretch, tag: number): void {
    this.#tags.set(stretch, tag);
    for (const index of stretch.scopes) {
      const scope = this.#scope(index);
      scope.taken = uniteTags(scope.taken, tagRange(tag));
      scope.holders.set(tag, stretch);
    }
  }

  #scope(index: number): Scope {
    let scope = this.#scopes.get(index);
    if (!scope) {
      scope = { taken: NO_TAGS, holders: new Map() };
      this.#scopes.set(index, scope);
    }
    return scope;
  }

  #vacant({ allowed, scopes }: Stretch): TagSet {
    return scopes.reduce((tags, scope) => subtractTags(tags, this.#scope(scope).taken), allowed);
  }

  /** Hall's condition in each scope: following who could move where, does any chain end at an unheld tag? */
  #saturation(stretch: Stretch, settled: ReadonlySet<Stretch>): Clash | undefined {
    for (const scope of stretch.scopes) {
      const { taken, holders } = this.#scope(scope);
      const rivals: Stretch[] = [];
      let tags = NO_TAGS;
      let wanted = stretch.allowed;
      while (wanted.length > 0 && subtractTags(wanted, taken).length === 0) {
        tags = uniteTags(tags, wanted);
        let further = NO_TAGS;
        for (const tag of eachTag(wanted)) {
          this.budget.spend(STEPS_PER_TAG);
          const rival = holders.get(tag)!;
          rivals.push(rival);
          if (!settled.has(rival)) further = uniteTags(further, rival.allowed);
        }
        wanted = subtractTags(further, tags);
      }
      if (wanted.length === 0) return { rivals, saturated: { scope, tags } };
    }
    return undefined;
  }

  /** Tries every tag for each homeless stretch, evicting holders that have not been moved yet. Exact, by backtracking. */
  #makeRoom(homeless: readonly Stretch[], settled: Set<Stretch>, rivals: Set<Stretch>): boolean {
    const [stretch, ...others] = homeless;
    if (!stretch) return true;
    const vacant = this.#vacant(stretch);
    const clash = vacant.length === 0 && this.#saturation(stretch, settled);
    if (clash) {
      for (const rival of clash.rivals) rivals.add(rival);
      return false;
    }
    settled.add(stretch);
    for (const tag of this.#tagsToTry(stretch, vacant)) {
      this.budget.spend(STEPS_PER_TAG * (stretch.scopes.length + homeless.length));
      const evicted = this.#holdersOf(tag, stretch);
      for (const rival of evicted) rivals.add(rival);
      if (evicted.some((rival) => settled.has(rival))) continue;
      for (const rival of evicted) this.remove(rival);
      this.#assign(stretch, tag);
      if (this.#makeRoom([...evicted, ...others], settled, rivals)) return true;
      this.remove(stretch);
      for (const rival of evicted) this.#assign(rival, tag);
    }
    settled.delete(stretch);
    return false;
  }

  /** Vacant tags first, then those whose holders have the most choice. */
  *#tagsToTry(stretch: Stretch, vacant: TagSet): Generator<number> {
    yield* eachTag(vacant);
    const held = [...eachTag(subtractTags(stretch.allowed, vacant))].map((tag) => ({
      tag,
      choice: Math.min(...this.#holdersOf(tag, stretch).map(({ allowed }) => countTags(allowed))),
    }));
    this.budget.spend(STEPS_PER_TAG * held.length);
    for (const { tag } of held.sort((a, b) => b.choice - a.choice)) yield tag;
  }

  #holdersOf(tag: number, { scopes }: Stretch): Stretch[] {
    return [...new Set(scopes.flatMap((scope) => this.#scope(scope).holders.get(tag) ?? []))];
  }
}
