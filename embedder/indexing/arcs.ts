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
  hasFigures = false;
  #costsByLatency: Float64Array | undefined;

  constructor(inventory: Inventory, wiring: Wiring<IndexedPort>, previous?: Arcs) {
    const { ports, portsBySwitch, formerIndex, laterIndex } = inventory;
    const isStale = previous && stalePorts(inventory, wiring);
    const entries: number[] = [];
    const addPeers = (port: IndexedPort): void => {
      if (!isStale || isStale[port.index]) for (const far of wiring.peersOf(port)) entries.push(far.index);
      else {
        const first = previous.firstAtPort[formerIndex[port.index]!]!;
        for (let arc = first; arc < first + previous.countAtPort[formerIndex[port.index]!]!; arc++) {
          const far = laterIndex[previous.arcEntry[arc]!]!;
          if (far >= 0) entries.push(far);
        }
      }
    };
    this.firstArc = new Int32Array(portsBySwitch.length + 1);
    this.switchTranslates = new Uint8Array(inventory.switches.map(({ translates }) => Number(translates)));
    this.firstAtPort = new Int32Array(ports.length);
    this.countAtPort = new Int32Array(ports.length);
    for (const [at, own] of portsBySwitch.entries()) {
      for (const port of own) {
        const first = entries.length;
        addPeers(port);
        this.firstAtPort[port.index] = first;
        this.countAtPort[port.index] = entries.length - first;
      }
      this.firstArc[at + 1] = entries.length;
    }
    const { length } = entries;
    this.arcEntry = new Int32Array(entries);
    this.arcExit = new Int32Array(length);
    this.arcTail = new Int32Array(length);
    this.arcHead = new Int32Array(length);
    this.arcReverse = new Int32Array(length);
    this.arcTagCount = new Int32Array(length);
    this.arcLowTag = new Int16Array(length);
    this.arcHighTag = new Int16Array(length);
    this.arcBandwidth = new Float64Array(length);
    this.arcCrossings = new Float64Array(length);
    this.arcCost = new Float64Array(length);
    this.arcLatency = new Float64Array(length);
    for (const near of ports) {
      const first = this.firstAtPort[near.index]!;
      for (let arc = first; arc < first + this.countAtPort[near.index]!; arc++) {
        if (near.index < entries[arc]!) this.#describeWire(arc, near, ports[entries[arc]!]!);
      }
    }
    // The sum counts each wire twice. A tree may cross a wire once for each of its ends, hence the wide margin.
    const unmetered = 1 + 8 * this.arcCost.reduce((sum, cost) => sum + cost, 0);
    for (let arc = 0; arc < length; arc++) this.arcCost[arc] ||= unmetered;
  }

  /** Costs under which the route of least latency is the cheapest, and of equals the one with the fewest wires. */
  get costsByLatency(): Float64Array {
    this.#costsByLatency ??= this.arcLatency.map((latency) => latency * (this.firstArc.length - 1) + 1);
    return this.#costsByLatency;
  }

  isInner(arc: number): boolean {
    return this.arcCrossings[arc] === 0;
  }

  #describeWire(arc: number, near: IndexedPort, far: IndexedPort): void {
    let back = this.firstAtPort[far.index]!;
    while (this.arcEntry[back] !== near.index) back++;
    const { metric, latency } = wireFigures(near.advertised, far.advertised);
    this.hasFigures ||= (metric ?? latency) !== undefined;
    const tags = intersectTags(near.tags, far.tags);
    const isInner = near.domain === far.domain;
    this.arcReverse[arc] = back;
    this.arcReverse[back] = arc;
    this.arcExit[arc] = near.index;
    this.arcExit[back] = far.index;
    this.arcTail[arc] = this.arcHead[back] = near.switch;
    this.arcHead[arc] = this.arcTail[back] = far.switch;
    this.arcTagCount[arc] = this.arcTagCount[back] = countTags(tags);
    this.arcLowTag[arc] = this.arcLowTag[back] = tags[0] ?? 0;
    this.arcHighTag[arc] = this.arcHighTag[back] = tags.at(-1) ?? 0;
    this.arcBandwidth[arc] = this.arcBandwidth[back] =
      Math.min(near.circuits, far.circuits) > 0 ? Math.min(near.bandwidth, far.bandwidth) : -1;
    this.arcCrossings[arc] = this.arcCrossings[back] = isInner ? 0 : 1;
    this.arcCost[arc] = this.arcCost[back] = metric ?? (isInner ? 1 : 0);
    this.arcLatency[arc] = this.arcLatency[back] = nanoseconds(latency ?? Number.POSITIVE_INFINITY);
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
