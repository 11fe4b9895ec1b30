import { setTimeout } from 'node:timers/promises';
import type { Broker } from '../leasing/broker.ts';
import { ServiceError } from './errors.ts';

const PATIENCE_MS = 2000;
/** Anyone may ask, and each probe is a write to disk. So one answer serves for a while. */
const FRESH_MS = 250;

/** Whether the service could take a booking now. */
export class Readiness {
  #probe: Promise<void> | undefined;
  #freshUntil = 0;

  constructor(private readonly broker: Broker) {}

  /** Throws unless the ledger can be read and written. */
  async check(): Promise<void> {
    if (Date.now() >= this.#freshUntil) {
      this.#freshUntil = Number.POSITIVE_INFINITY;
      this.#probe = this.broker.probe(PATIENCE_MS).finally(() => {
        this.#freshUntil = Date.now() + FRESH_MS;
      });
    }
    if (await Promise.race([this.#probe, setTimeout(PATIENCE_MS, 'late', { ref: false })])) {
      throw new ServiceError('unavailable', `The ledger has not taken a write in ${PATIENCE_MS / 1000} s.`);
    }
  }
}
