import { compact, groupBy, sortedSet } from '../../model/collections.ts';
import type { CrossConnect, Underlay } from '../../model/domain.ts';
import { heightOf, LAYERS } from '../../model/layers.ts';
import { iri } from '../../ontology/terms.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import type { Fields } from '../sparql/fields.ts';

/*
 * SPARQL works out the patches and cables, and which ports they join from end to end. A property path does not say
 * which way it went, so the way is found again here, and becomes the list of cross-connects that a handler must make.
 */

export type Patching = Fields<'wiredTo' | 'cabledTo' | 'patchedTo' | 'mendedTo' | 'channel' | 'line'>;

const DERIVATIONS = ['derive-patches', 'mend-patches', 'derive-cables'].map((name) => `advertisement/${name}`);
const SELECTION = 'advertisement/layers';

export const LAYER_QUERIES = [...DERIVATIONS, SELECTION];

export function queryLayers(store: FactStore): ReadonlyMap<string, Patching> {
  if (!store.terms.has(iri('topology:switchedTo')) && !store.terms.has(iri('dtn:ocgLine'))) return new Map();
  for (const name of DERIVATIONS) store.derive(name);
  return store.records(SELECTION);
}

/** A port with one patch. A line that several clients share has more, and only there does a channel matter. */
const isClient = ({ patchedTo }: Patching): boolean => patchedTo?.length === 1;

export interface LowerDevice {
  readonly id: string;
  readonly layers: readonly string[];
}

/** The lower layers of one domain. */
export class LowerLayers {
  constructor(
    private readonly patching: ReadonlyMap<string, Patching>,
    /** Undefined for a port that is on no such device of this domain. */
    private readonly deviceOf: (port: string) => LowerDevice | undefined,
  ) {}

  /** The ways from a switch's port to others. Where a fibre carries several wires, channels tell them apart. */
  from(port: string): Underlay[] {
    const ways = (this.#of(port).wiredTo ?? []).flatMap((far) => this.#trace(port, far) ?? []);
    return ways.filter(({ through }) => {
      const ports = through.flatMap((patch) => patch.ports).map((each) => this.#of(each));
      const channels = ports.filter(isClient).flatMap(({ channel }) => channel?.[0] ?? []);
      return ports.every(isClient) || channels[0] === channels.at(-1);
    });
  }

  /** The farthest port that links and patches lead to from this one. */
  deadEndOf(port: string): string {
    const last = [...this.#walk(port).keys()].at(-1) ?? port;
    return this.#of(last).patchedTo?.[0] ?? last;
  }

  #of(port: string): Patching {
    return this.patching.get(port) ?? {};
  }

  #trace(from: string, to: string): Underlay | undefined {
    const through = this.#walk(from).get(to);
    return through && to !== from ? { ends: [from, to], through } : undefined;
  }

  /** Each port at which a cable delivers what `start` sends, with the cross-connects on the shortest way there. */
  #walk(start: string): Map<string, CrossConnect[]> {
    const reached = new Map((this.#of(start).cabledTo ?? []).map((port) => [port, [] as CrossConnect[]]));
    for (const [entry, before] of reached) {
      const device = this.deviceOf(entry);
      if (!device) continue;
      for (const exit of this.#of(entry).patchedTo ?? []) {
        const through = [...before, this.#crossConnect(device, entry, exit)];
        for (const next of this.#of(exit).cabledTo ?? []) if (!reached.has(next)) reached.set(next, through);
      }
    }
    return reached;
  }

  #crossConnect({ id, layers }: LowerDevice, entry: string, exit: string): CrossConnect {
    const ends = [this.#of(entry), this.#of(exit)];
    const [lowest = LAYERS.fibre] = layers.toSorted((a, b) => heightOf(a) - heightOf(b));
    const [client, ...others] = ends.filter(isClient);
    return compact({
      device: id,
      layer: ends.some(({ line }) => line) ? LAYERS.wavelength : lowest,
      ports: [entry, exit],
      channel: others.length === 0 ? client?.channel?.[0] : undefined,
    });
  }
}

/** By the ports at their ends, the fibres that several wires run over. A fibre is named by the first of its two ports. */
export function sharedFibres(underlays: readonly Underlay[]): [port: string, fibre: string][] {
  const uses = underlays.flatMap(({ ends, through }) => {
    const ports = through.flatMap((patch) => patch.ports).slice(1, -1);
    const fibres = ports.flatMap((port, index) =>
      index % 2 === 0 ? [sortedSet([port, ports[index + 1] ?? port])] : [],
    );
    return fibres.map(([fibre = '']) => ({ fibre, ends }));
  });
  return groupBy(uses, ({ fibre }) => fibre)
    .filter((users) => users.length > 1)
    .flatMap((users) => users.flatMap(({ fibre, ends }) => ends.map((port): [string, string] => [port, fibre])));
}
