import type { NodeKind, PoolMeasure } from '../../model/domain.ts';
import { portLabel } from '../../model/urn.ts';
import type { Terminal } from '../search/routing/query.ts';
import type { IndexedPort, Substrate } from '../substrate.ts';

export const KIND_NAMES: Record<NodeKind, string> = {
  vm: 'virtual machines',
  'bare-metal': 'bare-metal machines',
  volume: 'volumes',
};

/** Loading a locale takes about 10 ms, and most numbers need none. */
const withCommas = (amount: number): string =>
  Number.isInteger(amount) && amount < 1000 ? `${amount}` : amount.toLocaleString('en-US');

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function amountOf(amount: number, measure: PoolMeasure, kind: NodeKind): string {
  if (measure === 'units') return counted(amount, KIND_NAMES[kind].slice(0, -1));
  if (measure === 'cores') return counted(amount, 'core');
  return `${withCommas(amount)} ${measure === 'memory' ? 'MB of memory' : 'GB of disk'}`;
}

export function portName(substrate: Substrate, { id, domain }: IndexedPort): string {
  return `port ${portLabel(id)} of ${substrate.domain(domain).name}`;
}

export function terminalName(substrate: Substrate, { domain, stitch }: Terminal): string {
  return stitch ? portName(substrate, stitch.port) : substrate.domain(domain).name;
}

/** The fields by which a reason names a port. */
export function located(substrate: Substrate, { id, domain }: IndexedPort): { domain: string; port: string } {
  return { domain: substrate.domain(domain).id, port: id };
}
