import type { ControllerClaim } from '../../leasing/broker/provisioning.ts';
import type { Broker } from '../../leasing/broker.ts';
import type { StepRecord } from '../../model/control-plane.ts';

/** Stored beside the steps, whose keys are hexadecimal: the revision that was reached, until a step changes again. */
export const REACHED = 'reached';

export interface Records {
  readonly claim?: ControllerClaim;
  readonly reached?: string;
  readonly records: readonly StepRecord[];
}

export async function readRecords(broker: Broker, slice: string): Promise<Records> {
  const { claim, steps } = await broker.provisioning.read(slice);
  const { [REACHED]: reached, ...records } = steps;
  return { claim, reached: reached as string | undefined, records: Object.values(records) as StepRecord[] };
}
