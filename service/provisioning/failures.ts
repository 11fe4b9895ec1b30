import type { Failure } from '../../leasing/broker/records.ts';
import type { Broker } from '../../leasing/broker.ts';
import { isDenial } from '../../leasing/denial.ts';
import { elementsOf } from '../../leasing/scheduler/placement.ts';
import type { Slice } from '../../leasing/slice.ts';
import { digest } from '../../model/digest.ts';
import type { Reason } from '../../model/reason.ts';
import { type Intent, readIntent, withNodesAnew } from './intent.ts';

/** A node's id means something only within its slice. */
export interface NodeFailure extends Failure {
  readonly slice: string;
  /** How often it has been replaced since it was last cleared. */
  readonly times: number;
}

export interface Repairs {
  readonly repaired: readonly string[];
  /** These stay as they are. */
  readonly unrepaired: readonly { readonly slice: string; readonly reasons: readonly Reason[] }[];
}

/** The failed domains and ports that a slice is booked on. */
export function failuresIn(broker: Broker, { run, plan }: Slice): string[] {
  const failed = broker.provisioning.failures().map(({ element }) => element);
  const used = new Set(run && failed.length > 0 ? elementsOf(plan) : []);
  return failed.filter((element) => used.has(element));
}

export async function repairAll(
  broker: Broker,
  slices: readonly Slice[],
  failedNodes?: readonly string[],
): Promise<Repairs> {
  const repaired: string[] = [];
  const unrepaired: Repairs['unrepaired'][number][] = [];
  for (const { id } of slices) {
    const result = await broker.provisioning.repair(id, failedNodes);
    if (isDenial(result)) unrepaired.push({ slice: id, reasons: result.reasons });
    else repaired.push(id);
  }
  return { repaired, unrepaired };
}

/** Keeps a domain or port out of all plans, and moves the slices that use it. */
export async function failShared(broker: Broker, element: string, message: string): Promise<Repairs> {
  await broker.provisioning.markFailed(element, message);
  return repairAll(broker, broker.provisioning.slicesUsing(element));
}

const keyOf = (slice: string, node: string): string => digest([slice, node], 32);

export function readNodeFailure(broker: Broker, slice: string, node: string): Promise<NodeFailure | undefined> {
  return broker.journal.options.ledger.get('failed-node', keyOf(slice, node));
}

/** Places the node again, and has it made anew even if that is where it was. */
export async function failNode(broker: Broker, slice: Slice, element: string, message: string): Promise<Repairs> {
  const key = keyOf(slice.id, element);
  await broker.journal.write(
    (draft, [intent, earlier]: readonly [Intent, NodeFailure | undefined]) => {
      const { since = draft.turn.now, times = 0 } = earlier ?? {};
      draft.set('failed-node', key, {
        element,
        message,
        since,
        slice: slice.id,
        times: times + 1,
      } satisfies NodeFailure);
      draft.set('intent', slice.id, withNodesAnew(intent, [element]));
    },
    async (reader) => [await readIntent(reader, slice.id), await reader.get<NodeFailure>('failed-node', key)] as const,
  );
  const repairs = await repairAll(broker, [slice], [element]);
  if (repairs.repaired.length > 0) return repairs;
  // A repair would have woken the controller.
  await broker.journal.write((draft) =>
    draft.emit(slice, { event: 'operate', at: draft.turn.now, detail: `Replace ${element}.` }),
  );
  return repairs;
}

export function clearNode(broker: Broker, slice: string, node: string): Promise<void> {
  return broker.journal.write((draft) => draft.set('failed-node', keyOf(slice, node), undefined));
}

/** Those of slices that are still booked. */
export async function nodeFailures(broker: Broker): Promise<NodeFailure[]> {
  const all = await broker.journal.options.ledger.list<NodeFailure>('failed-node', {});
  return all.filter(({ slice }) => broker.journal.view.schedule.get(slice));
}
