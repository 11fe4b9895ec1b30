import { crossConnectId, patchesOf } from '../../model/layers.ts';
import type { Task } from '../../model/task.ts';
import { pause } from '../waiting.ts';
import type { Pass } from './pass.ts';

/*
 * A patch carries a whole wire, so circuits of many slices, under many controllers, may depend on one. Each step
 * records what it is about to do before it asks what the others are doing. So of a step that removes a patch and one
 * that needs it, at least one sees the other: either the first leaves the patch alone, or the second waits for it.
 */

const WAIT_MILLISECONDS = 50;

/** The task without the patches that another step still needs. Those that `next` has too are not being removed. */
export async function withoutSharedPatches({ around, assignment }: Pass, task: Task, next?: Task): Promise<Task> {
  const staying = patchesOf(next?.step);
  const going = patchesOf(task.step).filter((patch) => !staying.includes(patch));
  if (going.length === 0) return task;
  const { needed } = await around.plane.patches(assignment.claim, task.key, going);
  const actions = task.step.actions?.filter((action) => !needed.includes(crossConnectId(action)));
  return { ...task, step: { ...task.step, actions } };
}

/** Waits while another step is removing one of the task's patches, but no longer than a handler's call can last. */
export async function awaitRemovals({ around, assignment, abandoned }: Pass, task: Task): Promise<void> {
  const patches = patchesOf(task.step);
  if (patches.length === 0) return;
  const deadline = performance.now() + around.settings.timeoutSeconds * 1000;
  for (let wait = WAIT_MILLISECONDS; performance.now() < deadline; wait *= 1.5) {
    if ((await around.plane.patches(assignment.claim, task.key, patches)).leaving.length === 0) return;
    await pause(Math.min(wait, deadline - performance.now()), abandoned);
    abandoned.throwIfAborted();
  }
}
