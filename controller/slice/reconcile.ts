import type { StepRecord } from '../../model/control-plane.ts';
import { findCycle } from '../model/deadlock.ts';
import { drive } from '../model/drive.ts';
import type { DesiredStep } from './blueprint.ts';
import { lower } from './lower.ts';
import type { Pass } from './pass.ts';
import { raise } from './raise.ts';
import { flawOf, modelOf } from './slice-model.ts';

/** `impaired` is as near as a failure allows: the plan still uses what has failed, or steps are left in a failed domain. */
export type Arrival = 'reached' | 'impaired' | 'short';

/**
 * The one mechanism: takes down what is there and not wanted, then brings up what is wanted and not there, or not as
 * wanted. Set-up, modify, repair, suspension, rollback and recovery differ only in those two sets.
 */
export async function reconcile(pass: Pass): Promise<Arrival> {
  const { assignment, blueprint, journal, around, outdated } = pass;
  const parts = [...blueprint.parts.values()];
  const flaw = flawOf(parts, around.settings, pass.domains);
  if (flaw) {
    await pass.fail(flaw);
    return 'short';
  }

  const unwanted = assignment.records.filter(
    ({ task, state }) => !blueprint.parts.has(task.key) || state === 'tearing-down',
  );
  // A failed domain may never answer, so nothing waits for what is left there.
  const isStranded = ({ task }: StepRecord): boolean =>
    pass.failed.has(task.step.domain ?? '') && !blueprint.parts.has(task.key);

  const arrived =
    (await takeDown(
      pass,
      unwanted.filter((record) => !isStranded(record)),
      around.settings.attempts,
    )) &&
    (await drive(
      modelOf(parts, around.settings, pass.domains),
      'setup',
      (key) => raise(pass, blueprint.parts.get(key) as DesiredStep),
      outdated.signal,
    ));
  await journal.durable();
  if (!arrived) return 'short';

  const stranded = unwanted.filter(isStranded);
  if (stranded.length > 0) {
    await around.plane.settle(assignment.claim, assignment.revision, false);
    const clean = await takeDown(pass, stranded, 1);
    await journal.durable();
    if (!clean) return 'impaired';
  }
  await around.plane.settle(assignment.claim, assignment.revision, true);
  return assignment.impaired ? 'impaired' : 'reached';
}

function takeDown(pass: Pass, records: readonly StepRecord[], attempts: number): Promise<boolean> {
  const { assignment, around, domains, outdated } = pass;
  const down = assignment.leaseState === 'active' ? 'released' : assignment.leaseState;
  const cause = { up: 'replaced', stopped: 'stopped', down }[assignment.desired];
  const keys = new Set(records.map(({ task }) => task.key));
  // Steps that stay are in the model too, to carry the order between those that go.
  const there = [...pass.journal.records.values()];
  let model = modelOf(there, around.settings, domains);
  // Rules that were changed after the slice came up must not keep it up for ever.
  if (findCycle(model, 'teardown')) model = modelOf(there, { components: [], guards: [] }, domains);
  return drive(model, 'teardown', async (key) => !keys.has(key) || lower(pass, key, cause, attempts), outdated.signal);
}
