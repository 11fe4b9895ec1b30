import type { TermName } from '../ontology/terms.ts';
import type { NodeKind } from './domain.ts';

/** The most general `domain:hasResourceType` of each kind of node or pool. */
export const RESOURCE_TYPES = {
  vm: 'compute:VM',
  'bare-metal': 'compute:BareMetalCE',
  volume: 'storage:LUN',
} as const satisfies Record<NodeKind, TermName>;
