import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { isFinal, LEASE_STATES } from '../../leasing/states.ts';
import type { Service } from '../../service/service.ts';

/** What a server reports to Prometheus. No label holds a caller's text, so their number is bounded. */
export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Histogram({
    name: 'selvedge_http_request_duration_seconds',
    help: 'Time to answer a call.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.registry],
  });
  readonly refusals = new Counter({
    name: 'selvedge_refusals_total',
    help: 'Calls answered with a problem, by its outcome.',
    labelNames: ['outcome'],
    registers: [this.registry],
  });

  constructor({ broker, federation }: Service) {
    const registers = [this.registry];
    const gauge = (name: string, help: string, read: () => number): Gauge =>
      new Gauge({
        name,
        help,
        registers,
        collect() {
          this.set(read());
        },
      });
    gauge('selvedge_domains', 'Domains in the federation.', () => federation.substrate.domains.length);
    gauge('selvedge_wires', 'Wires between domains.', () => federation.substrate.wires.length);
    gauge('selvedge_affected_slices', 'Slices that are no longer advertised in full.', () => broker.affected().length);
    new Gauge({
      name: 'selvedge_slices',
      help: 'Slices that are unfinished or still provisioned, by state.',
      labelNames: ['state'],
      registers,
      collect() {
        this.reset();
        for (const state of LEASE_STATES) if (!isFinal(state)) this.set({ state }, 0);
        for (const { state } of broker.liveSlices()) this.inc({ state });
      },
    });
    collectDefaultMetrics({ register: this.registry });
  }
}
