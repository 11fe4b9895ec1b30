import { nanoseconds, wireFigures } from '../../model/metrics.ts';
import { countTags, intersectTags } from '../../model/tags.ts';
import type { Wiring } from '../../model/wiring.ts';
import type { IndexedPort, Inventory } from './inventory.ts';

/** The wires of a federation, each as two arcs, one in each direction. */
export class Arcs {
  /** The arcs that leave switch `s` are those from `firstArc[s]` up to `firstArc[s + 1]`, port by port. */
  readonly firstArc: Int32Array;
  readonly arcTail: Int32Array;
  readonly arcHead: Int32Array;
  readonly arcExit: Int32Array;
  readonly arcEntry: Int32Array;
  readonly arcReverse: Int32Array;
  /** How many tags both ends of the wire let pass. */
  readonly arcTagCount: Int32Array;
  /** The lowest and the highest of those. */
  readonly arcLowTag: Int16Array;
  readonly arcHighTag: Int16Array;
  /** The smaller of its two ports' bandwidths, or -1 if one of them can carry no circuit. */
  readonly arcBandwidth: Float64Array;
  /** 1 between domains, and 0 inside one. */
  readonly arcCrossings: Float64Array;
  /** Its metric, 1 for an inner wire with none, and more than any sum of those for another with none. */
  readonly arcCost: Float64Array;
  /** In nanoseconds, and infinite where it is unknown. */
  readonly arcLatency: Float64Array;
  /** By switch: 1 if it translates. */
  readonly switchTranslates: Uint8Array;
  /** By port: where its arcs begin, and how many it has. */
  readonly firstAtPort: Int32Array;
  readonly countAtPort: Int32Array;
  /** Whether any wire has a metric or a latency. */
  readonly hasFigures: boolean;
  /** The most circuits that its tags and its ports' inner pools let it carry. */
  readonly arcCircuits: Int16Array;
  readonly #hasFigure: Uint8Array;
  /** The cost of a wire between domains that has no metric. */
  readonly #unmetered: number;
  #costsByLatency: Float64Array | undefined;

  constructor(inventory: Inventory, wiring: Wiring<IndexedPort>, previous?: Arcs) {
    const { ports, switches } = inventory;
    this.firstArc = new Int32Array(switches.length + 1);
    this.switchTranslates = new Uint8Array(switches.map(({ translates }) => Number(translates)));
    this.firstAtPort = new Int32Array(ports.length);
    this.countAtPort = new Int32Array(ports.length);
    const { entries, formerArcs } = this.#listArcs(inventory, wiring, previous);
    const { length } = entries;
    this.arcEntry = new Int32Array(entries);
    this.arcExit = new Int32Array(length);
    this.arcTail = new Int32Array(length);
    this.arcHead = new Int32Array(length);
    this.arcReverse = new Int32Array(length);
    this.arcTagCount = new Int32Array(length);
    this.arcLowTag = new Int16Array(length);
    this.arcHighTag = new Int16Array(length);
    this.arcCircuits = new Int16Array(length);
    this.arcBandwidth = new Float64Array(length);
    this.arcCrossings = new Float64Array(length);
    this.arcCost = new Float64Array(length);
    this.arcLatency = new Float64Array(length);
    this.#hasFigure = new Uint8Array(length);
    this.#joinArcs(ports);
    let metrics = 0;
    for (let arc = 0; arc < length; arc++) {
      if (previous && formerArcs[arc]! >= 0) this.#copy(arc, previous, formerArcs[arc]!);
      else this.#describe(arc, ports[this.arcExit[arc]!]!, ports[entries[arc]!]!);
      metrics += this.arcCost[arc]!;
    }
    this.hasFigures = this.#hasFigure.includes(1);
    // The sum counts each wire twice. A tree may cross a wire once for each of its ends, hence the wide margin.
    this.#unmetered = 1 + 8 * metrics;
    for (let arc = 0; arc < length; arc++) this.arcCost[arc] ||= this.#unmetered;
  }

  /** Costs under which the route of least latency is the cheapest, and of equals the one with the fewest wires. */
  get costsByLatency(): Float64Array {
    this.#costsByLatency ??= this.arcLatency.map((latency) => latency * (this.firstArc.length - 1) + 1);
    return this.#costsByLatency;
  }

  isInner(arc: number): boolean {
    return this.arcCrossings[arc] === 0;
  }

  /** Each arc's far port, and its number in the previous index or -1. */
  #listArcs(
    inventory: Inventory,
    wiring: Wiring<IndexedPort>,
    previous?: Arcs,
  ): Record<'entries' | 'formerArcs', number[]> {
    const { portsBySwitch, formerIndex, laterIndex } = inventory;
    const isStale = previous && stalePorts(inventory, wiring);
    const entries: number[] = [];
    const formerArcs: number[] = [];
    for (const [at, ports] of portsBySwitch.entries()) {
      for (const port of ports) {
        const first = entries.length;
        if (!isStale || isStale[port.index]) {
          for (const far of wiring.peersOf(port)) formerArcs[entries.push(far.index) - 1] = -1;
        } else {
          const former = formerIndex[port.index]!;
          const end = previous.firstAtPort[former]! + previous.countAtPort[former]!;
          for (let arc = previous.firstAtPort[former]!; arc < end; arc++) {
            const far = laterIndex[previous.arcEntry[arc]!]!;
            if (far >= 0) formerArcs[entries.push(far) - 1] = arc;
          }
        }
        this.firstAtPort[port.index] = first;
        this.countAtPort[port.index] = entries.length - first;
      }
      this.firstArc[at + 1] = entries.length;
    }
    return { entries, formerArcs };
  }

  #joinArcs(ports: readonly IndexedPort[]): void {
    const { firstAtPort, countAtPort, arcEntry } = this;
    for (const { index, switch: at } of ports) {
      for (let arc = firstAtPort[index]!; arc < firstAtPort[index]! + countAtPort[index]!; arc++) {
        let back = firstAtPort[arcEntry[arc]!]!;
        while (arcEntry[back] !== index) back++;
        this.arcReverse[arc] = back;
        this.arcExit[arc] = index;
        this.arcTail[arc] = this.arcHead[back] = at;
      }
    }
  }

  /** A wire between domains that has no metric gets the cost 0 for now, here and in `#copy`. */
  #describe(arc: number, near: IndexedPort, far: IndexedPort): void {
    const { metric, latency } = wireFigures(near.advertised, far.advertised);
    const tags = intersectTags(near.tags, far.tags);
    const circuits = Math.min(near.circuits, far.circuits);
    const isInner = near.domain === far.domain;
    this.arcTagCount[arc] = countTags(tags);
    this.arcLowTag[arc] = tags[0] ?? 0;
    this.arcHighTag[arc] = tags.at(-1) ?? 0;
    this.arcCircuits[arc] = Math.max(0, Math.min(circuits, countTags(tags)));
    this.arcBandwidth[arc] = circuits > 0 ? Math.min(near.bandwidth, far.bandwidth) : -1;
    this.arcCrossings[arc] = isInner ? 0 : 1;
    this.arcCost[arc] = metric ?? (isInner ? 1 : 0);
    this.arcLatency[arc] = nanoseconds(latency ?? Number.POSITIVE_INFINITY);
    this.#hasFigure[arc] = Number((metric ?? latency) !== undefined);
  }

  #copy(arc: number, previous: Arcs, former: number): void {
    this.arcTagCount[arc] = previous.arcTagCount[former]!;
    this.arcLowTag[arc] = previous.arcLowTag[former]!;
    this.arcHighTag[arc] = previous.arcHighTag[former]!;
    this.arcCircuits[arc] = previous.arcCircuits[former]!;
    this.arcBandwidth[arc] = previous.arcBandwidth[former]!;
    this.arcCrossings[arc] = previous.arcCrossings[former]!;
    this.arcCost[arc] = previous.arcCost[former] === previous.#unmetered ? 0 : previous.arcCost[former]!;
    this.arcLatency[arc] = previous.arcLatency[former]!;
    this.#hasFigure[arc] = previous.#hasFigure[former]!;
  }
}

/**
 * The ports whose wires cannot be copied from the previous index: those of a changed domain, those that they name, and
 * any that links by URN, since a new port can make a URN ambiguous. A wire to a port that has gone is simply left out.
 */
function stalePorts({ ports, formerIndex }: Inventory, wiring: Wiring<IndexedPort>): Uint8Array {
  const isStale = new Uint8Array(ports.length);
  for (const port of ports) {
    if (formerIndex[port.index]! >= 0 && !port.linksByUrn) continue;
    isStale[port.index] = 1;
    for (const far of wiring.targetsOf(port)) isStale[far.index] = 1;
  }
  return isStale;
}
