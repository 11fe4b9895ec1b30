import { intersectTags, subtractTags, type TagSet } from '../../../model/tags.ts';
import type { Substrate } from '../../substrate.ts';
import type { Budget } from '../budget.ts';
import { carriesAsMuch } from './prefix.ts';
import type { Stage } from './stages.ts';
import { isSubset, onwardTags, type Walk } from './walk.ts';

/**
 * The walks that have reached each switch. A new walk is not worth going on with if, whichever way it went on and on
 * whichever tag, one of these could do the same at no more cost. Dropping such walks is what keeps the search small.
 */
export class Arrivals {
  readonly #walks = new Map<Stage, Map<number, Walk[]>>();

  constructor(
    private readonly substrate: Substrate,
    private readonly budget: Budget,
  ) {}

  /** Records the walk, unless earlier ones make it needless. */
  admit(walk: Walk): boolean {
    if (!this.#walks.has(walk.stage)) this.#walks.set(walk.stage, new Map());
    const bySwitch = this.#walks.get(walk.stage)!;
    const earlier = bySwitch.get(walk.at);
    if (!earlier) bySwitch.set(walk.at, [walk]);
    else if (this.#isCovered(walk, earlier)) return false;
    else earlier.push(walk);
    return true;
  }

  /** No walk turns straight back. So one that came from elsewhere covers a tag only together with one from a third place. */
  #isCovered(walk: Walk, earlier: readonly Walk[]): boolean {
    const { substrate } = this;
    const { translates } = substrate.switches[walk.at]!;
    const tagsOf = (one: Walk): TagSet => onwardTags(substrate, one);
    const fromElsewhere: Walk[] = [];
    let uncovered = tagsOf(walk);
    this.budget.spend(earlier.length);
    for (const other of earlier) {
      if (!isSubset(other.guarded, walk.guarded)) continue;
      if (other.cost > walk.cost || other.wires > walk.wires || other.latency > walk.latency) continue;
      if (!translates && !carriesAsMuch(other.prefix!, walk.prefix!)) continue;
      // A walk cannot leave by the port that it came in by, which matters where that port has more wires.
      if (other.prefix!.port !== walk.prefix!.port && substrate.countAtPort[other.prefix!.port!.index]! > 1) continue;
      // Switching services make the ways on depend on the way in.
      if (other.prefix!.port!.advertised.services !== walk.prefix!.port?.advertised.services) continue;
      const cameFrom = other.before!.at;
      if (cameFrom === walk.before!.at) uncovered = subtractTags(uncovered, tagsOf(other));
      else {
        const covered = intersectTags(uncovered, tagsOf(other));
        if (covered.length === 0) continue;
        this.budget.spend(fromElsewhere.length);
        for (const third of fromElsewhere) {
          if (third.before!.at !== cameFrom) uncovered = subtractTags(uncovered, intersectTags(covered, tagsOf(third)));
        }
        fromElsewhere.push(other);
      }
      if (uncovered.length === 0) return true;
    }
    return false;
  }
}
