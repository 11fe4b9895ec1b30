import type { NodeKind } from '../model/domain.ts';
import type { TermName } from '../ontology/terms.ts';

/** The most general `domain:hasResourceType` of each kind of node or pool. */
export const RESOURCE_TYPES = {
  vm: 'compute:VM',
  'bare-metal': 'compute:BareMetalCE',
  volume: 'storage:LUN',
} as const satisfies Record<NodeKind, TermName>;
