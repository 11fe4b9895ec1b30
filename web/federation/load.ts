import type { DomainView, HostView, PoolView, PortView } from '../api/types.ts';
import { countText, numberText } from '../text/amounts.ts';

/** How much of one thing a pool or a host has left. */
export interface Stock {
  readonly text: string;
  /** The share that is booked. */
  readonly load: number;
}

const UNIT_NAMES: Readonly<Record<PoolView['kind'], string>> = { vm: 'VM', 'bare-metal': 'machine', volume: 'volume' };

const shareOf = (booked = 0, capacity = 0): number => (capacity > 0 ? booked / capacity : 0);

export const highest = (shares: readonly number[]): number => shares.reduce((a, b) => Math.max(a, b), 0);

export const bandwidthLoad = ({ booked, bandwidth }: PortView): number => shareOf(booked.bandwidth, bandwidth);

export const tagLoad = ({ circuits, free }: PortView): number => shareOf(circuits - free.circuits, circuits);

/** One circuit takes its tag from every port of a switch, so a few taken tags do not mean that this port is in use. */
const LEAST_TAG_LOAD = 0.1;

/** A port is as full when its tags are gone as when its bandwidth is. */
export const portLoad = (port: PortView): number =>
  Math.max(bandwidthLoad(port), tagLoad(port) < LEAST_TAG_LOAD ? 0 : tagLoad(port));

export function stocksOf({ capacity, booked, components = [] }: PoolView | HostView, kind: PoolView['kind']): Stock[] {
  const stock = (taken: number, total: number, whole: string, per = 1): Stock => ({
    text: `${numberText(Math.max(0, total - taken) / per)} of ${whole} free`,
    load: shareOf(taken, total),
  });
  const measured = Object.entries(capacity).map(([measure, total]) => {
    const taken = booked[measure] ?? 0;
    if (measure === 'memory') return stock(taken, total, `${numberText(total / 1000)} GB memory`, 1000);
    if (measure === 'disk') return stock(taken, total, `${numberText(total)} GB disk`);
    return stock(taken, total, countText(total, measure === 'cores' ? 'core' : UNIT_NAMES[kind]));
  });
  return measured.concat(
    components.map(({ kind, model, count, booked }) =>
      stock(booked, count, `${numberText(count)} ${kind}${model ? ` (${model})` : ''}`),
    ),
  );
}

/** The share that is booked of whatever a pool or a host has least left of. Components are counted apart. */
export const stockLoad = ({ booked, capacity }: PoolView | HostView): number =>
  highest(Object.keys(capacity).map((measure) => shareOf(booked[measure], capacity[measure])));

export const domainLoad = ({ pools, ports }: DomainView): number =>
  highest([...pools.map(stockLoad), ...ports.map(portLoad)]);
