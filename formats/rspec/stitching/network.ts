import { Substrate } from '../../../embedder/substrate.ts';
import type { Domain, Pool } from '../../../model/domain.ts';

const networks = new WeakMap<Substrate, Substrate>();

/**
 * The federation with room for any node anywhere. Machines are their own aggregate's business, and many an
 * advertisement lists none, so only ports and tags may decide a path.
 */
export function networkOf(substrate: Substrate): Substrate {
  const network = networks.get(substrate) ?? new Substrate(substrate.domains.map(withRoom));
  networks.set(substrate, network);
  return network;
}

function withRoom(domain: Domain): Domain {
  const pools = domain.pools.map(({ id, kind, types }): Pool => ({ id, kind, types, capacity: {} }));
  if (pools.some(({ kind }) => kind !== 'volume')) return { ...domain, pools };
  const anywhere: Pool = { id: `${domain.id}/anywhere`, kind: 'vm', types: [], capacity: {} };
  const ports = domain.ports.map((port) =>
    port.fixedTag === undefined ? { ...port, pools: [...port.pools, anywhere.id] } : port,
  );
  return { ...domain, pools: [...pools, anywhere], ports };
}
