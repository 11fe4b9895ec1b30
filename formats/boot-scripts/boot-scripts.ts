import { localName } from '../../model/names.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { SliceFacts } from '../manifest/slice-facts.ts';
import type { BootScripts, ScriptJob } from './expand.ts';

/** Expands each node's Velocity template with the slice's own values. What does not resolve stays as text. */
export async function expandBootScripts(request: Request, plan: Plan, slice: SliceFacts = {}): Promise<BootScripts> {
  const jobs = new Map<string, ScriptJob>();
  for (const { id, bootScript } of request.nodes) {
    if (bootScript !== undefined) jobs.set(id, { element: id, template: bootScript, nodes: [] });
  }
  if (jobs.size === 0) return { scripts: new Map(), warnings: [] };
  for (const { id, group } of plan.nodes) jobs.get(group ?? id)?.nodes.push(id);
  const { expandJobs } = await import('./expand.ts');
  // A reservation is often named by its namespace alone, as `<uuid>#`.
  const sliceName = slice.name ?? localName(request.id.replace(/#$/, ''));
  // A dry run has no slice, and gets what ORCA puts where it knows none.
  const { id: sliceID = 'SliceUserIDNull', owner: userDN = 'SliceUserDNNull' } = slice;
  return expandJobs([...jobs.values()], plan, { sliceName, sliceID, userDN });
}
