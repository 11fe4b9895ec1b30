import type { Logger } from 'pino';
import { NmlNames, networkOfAgent } from '../../formats/nml/names.ts';
import type { Service } from '../../service/service.ts';

/** Who this provider is, and what it offers. */
export class Agent {
  readonly startedAt: number;
  /** When the advertisements were last seen to have changed. */
  changedAt: number;
  #names: NmlNames | undefined;
  readonly #topologies = new WeakMap<NmlNames, string>();

  constructor(
    readonly id: string,
    readonly service: Service,
    readonly log: Logger,
  ) {
    this.startedAt = this.changedAt = service.broker.now();
  }

  get names(): NmlNames {
    const { substrate } = this.service.federation;
    if (this.#names?.substrate !== substrate) {
      // Peers take a topology only if its version, in whole seconds, is above the last.
      if (this.#names) this.changedAt = Math.max(this.service.broker.now(), this.changedAt + 1000);
      this.#names = new NmlNames(substrate, networkOfAgent(this.id));
    }
    return this.#names;
  }

  async topology(): Promise<string> {
    const { names, changedAt: version } = this;
    const text = this.#topologies.get(names) ?? (await this.service.planner.nmlTopology({ own: names.own, version }));
    this.#topologies.set(names, text);
    return text;
  }
}
