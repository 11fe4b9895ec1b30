import type { StepRecord } from '../../model/control-plane.ts';
import { findCycle } from '../model/deadlock.ts';
import { drive } from '../model/drive.ts';
import type { DesiredStep } from './blueprint.ts';
import { changingSteps, inTheWay, newRoutesFirst } from './handover.ts';
import { lower } from './lower.ts';
import type { Pass } from './pass.ts';
import { raise } from './raise.ts';
import { flawOf, modelOf } from './slice-model.ts';

/** `impaired` is as near as a failure allows: the plan still uses what has failed, or steps are left in a failed domain. */
export type Arrival = 'reached' | 'impaired' | 'short';

/**
 * Brings up what is wanted and is not there, or not as wanted, and takes down what is there and not wanted. Set-up,
 * modification, repair, suspension, rollback and recovery differ only in those two sets.
 */
export async function reconcile(pass: Pass): Promise<Arrival> {
  const { assignment, blueprint, journal, around } = pass;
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

  const arrived = await replace(
    pass,
    unwanted.filter((record) => !isStranded(record)),
  );
  await journal.durable();
  if (!arrived || pass.isBehind) return 'short';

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

/** Sets up the desired steps in place of the unwanted ones, and tells whether all of that was done. */
async function replace(pass: Pass, unwanted: readonly StepRecord[]): Promise<boolean> {
  const { blueprint, journal, around, outdated } = pass;
  const { attempts } = around.settings;
  const changing = changingSteps(pass);
  const first = inTheWay(pass, unwanted, changing);
  if (!(await takeDown(pass, [...first], attempts))) return false;

  // Only new nodes and circuits hold up the teardown. A process may run for days, and a broken step may stay broken.
  const replaces = ({ task }: DesiredStep): boolean =>
    ['node', 'circuit'].includes(task.step.kind) && journal.records.get(task.key)?.state !== 'broken';
  const awaited = new Set(changing.filter(replaces).map(({ task }) => task.key));
  let lowering: Promise<boolean> | undefined;
  const lowerTheRest = (): void => {
    if (awaited.size > 0 || lowering) return;
    lowering = takeDown(
      pass,
      unwanted.filter((record) => !first.has(record)),
      attempts,
    );
    lowering.catch(() => {});
  };
  const act = async (key: string): Promise<boolean> => {
    const isUp = await raise(pass, blueprint.parts.get(key) as DesiredStep);
    if (isUp && awaited.delete(key)) lowerTheRest();
    return isUp;
  };
  const model = modelOf([...blueprint.parts.values()], around.settings, pass.domains);
  const dependencies = [...model.dependencies, ...newRoutesFirst(pass, changing, model)];
  lowerTheRest();
  const isRaised = await drive({ ...model, dependencies }, 'setup', act, outdated.signal).finally(() => lowering);
  return isRaised && (await lowering) === true;
}

async function takeDown(pass: Pass, records: readonly StepRecord[], attempts: number): Promise<boolean> {
  if (records.length === 0) return true;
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
