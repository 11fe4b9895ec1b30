import type { Desired } from '../../model/control-plane.ts';
import { digest } from '../../model/digest.ts';
import { termOf } from '../lease.ts';
import type { Reader } from '../ledger/reader.ts';
import type { Intent } from '../records.ts';
import type { Slice } from '../slice.ts';

export async function readIntent(reader: Reader, slice: string): Promise<Intent> {
  return (await reader.get('intent', slice)) ?? { stopped: false, incarnations: {} };
}

export function withNodesAnew(intent: Intent, nodes: readonly string[]): Intent {
  const anew = Object.fromEntries(nodes.map((id) => [id, (intent.incarnations[id] ?? 0) + 1]));
  return { ...intent, incarnations: { ...intent.incarnations, ...anew } };
}

export function needsController({ state, provisioned }: Slice): boolean {
  return state === 'active' || provisioned;
}

export function desiredOf({ state }: Slice, { stopped, released }: Intent): Desired {
  if (state !== 'active' || released) return 'down';
  return stopped ? 'stopped' : 'up';
}

/** Stands for all that is desired. The tags that producers chose are left out, since they report the actual state. */
export function revisionOf(slice: Slice, intent: Intent): string {
  const desired = desiredOf(slice, intent);
  if (desired === 'down') return desired;
  const { nodes, links, channels, workflow } = slice.plan;
  const steps = workflow.steps.map((step) => ({ ...step, produces: step.produces.map(({ ports }) => ports) }));
  const bandwidths = links.map(({ bandwidth, sends }) => sends ?? bandwidth);
  return digest(
    [
      desired,
      termOf(slice),
      intent.incarnations,
      intent.logins,
      slice.request.nodes,
      nodes,
      bandwidths,
      steps,
      channels,
    ],
    16,
  );
}
