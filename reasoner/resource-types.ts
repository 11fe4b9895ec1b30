import type { NodeKind, Resources } from '../model/domain.ts';
import type { TermName } from '../ontology/terms.ts';
import { vocabularyIndex } from '../ontology/vocabulary.ts';

/** The most general `domain:hasResourceType` of each kind of node or pool. */
export const RESOURCE_TYPES = {
  vm: 'compute:VM',
  'bare-metal': 'compute:BareMetalCE',
  volume: 'storage:LUN',
} as const satisfies Record<NodeKind, TermName>;

let sizes: readonly Resources[] | undefined;

/** The sizes that the vocabulary names, such as `exogeni:XOSmall`. */
export function bundledSizes(): readonly Resources[] {
  const terms = vocabularyIndex();
  sizes ??= terms.subjects().flatMap((id) => {
    const cores = terms.number(id, 'compute:numCPUCores');
    const [memory, disk] = [terms.number(id, 'compute:memoryCapacity'), terms.number(id, 'storage:storageCapacity')];
    return cores === undefined ? [] : { cores, memory, disk };
  });
  return sizes;
}
