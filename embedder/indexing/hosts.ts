import { addTo } from '../../model/collections.ts';
import type { Host, Pool } from '../../model/domain.ts';
import { statesHardware } from '../../model/hardware.ts';
import { nearestPlace } from '../../model/nearest.ts';
import { hostName } from '../../model/urn.ts';
import { fold } from './directory.ts';

/** A host and the pool that lists it. */
export interface PooledHost<P> {
  readonly advertised: Host;
  readonly pool: P;
}

/** Finds the federation's hosts, by IRI or by any other name that they have. */
export class HostIndex<P extends { readonly advertised: Pool }> {
  /** False if every pool is a plain sum. */
  readonly hasHardware: boolean;
  readonly #byId = new Map<string, PooledHost<P>>();
  #byName: Map<string, PooledHost<P>[]> | undefined;

  constructor(pools: readonly P[]) {
    this.hasHardware = pools.some(({ advertised }) => statesHardware(advertised));
    for (const pool of pools) {
      for (const advertised of pool.advertised.hosts ?? []) this.#byId.set(advertised.id, { advertised, pool });
    }
  }

  of(id: string): PooledHost<P> | undefined {
    return this.#byId.get(id);
  }

  /** A short name, such as `w1`, may belong to hosts in several sites. */
  named(name: string): readonly PooledHost<P>[] {
    const exact = this.of(name);
    return exact ? [exact] : (this.#names.get(fold(name)) ?? []);
  }

  /** The host whose name is nearest to a mistyped one, if any is near. */
  nearest(name: string): PooledHost<P> | undefined {
    return nearestPlace(
      fold(name),
      Array.from(this.#names, ([spelling, [host]]) => [spelling, host] as const),
    );
  }

  get #names(): ReadonlyMap<string, PooledHost<P>[]> {
    if (this.#byName) return this.#byName;
    this.#byName = new Map();
    for (const host of this.#byId.values()) {
      const { id, aliases = [] } = host.advertised;
      for (const name of new Set([id, hostName(id), ...aliases].map(fold))) addTo(this.#byName, name, host);
    }
    return this.#byName;
  }
}
