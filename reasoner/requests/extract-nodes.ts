import { compact } from '../collections.ts';
import type { NodeKind, Resources } from '../domain.ts';
import type { Group, RequestNode } from '../request.ts';
import { booleanIn, type FactStore, type Fields, numberIn } from '../sparql/fact-store.ts';
import { countTags, eachTag, parseTags, tagRange } from '../tags.ts';

/** The most machines and volumes in one request, with groups expanded. */
export const MAX_NODES = 100_000;

export class TooManyNodes extends Error {
  constructor(readonly element: string) {
    super(`The request has more than ${MAX_NODES} nodes, counting the members of groups.`);
  }
}

type NodeField = 'kind' | 'type' | 'domain' | 'avoid' | 'dependsOn' | 'image' | 'bootScript' | 'sizeClass';
type GroupField = 'group' | 'count' | 'members' | 'splittable';
type Detail = 'cores' | 'memory' | 'disk' | 'url' | 'hash' | 'imageSize';

export function extractNodes(store: FactStore, defaults: Fields<'domain' | 'image'>): RequestNode[] {
  const details = store.records<Detail>('request/details');
  const stated = store.records<NodeField | GroupField>('request/nodes');
  let room = MAX_NODES;
  return [...stated].map(([id, node]) => {
    const kind = node.kind?.[0] as NodeKind;
    const members = parseTags(node.members?.[0] ?? '') ?? [];
    const numbers = members.length > 0 ? members : tagRange(0, (numberIn(node.count) ?? 1) - 1);
    room -= node.group ? countTags(numbers) : 1;
    if (room < 0) throw new TooManyNodes(id);
    const group =
      node.group && compact<Group>({ members: [...eachTag(numbers)], splittable: booleanIn(node.splittable) });
    const image = kind === 'volume' ? undefined : details.get((node.image ?? defaults.image)?.[0] ?? '');
    return compact<RequestNode>({
      id,
      kind,
      type: node.type?.[0],
      size: sizeOf(details.get(id), details.get(node.sizeClass?.[0] ?? '')),
      domain: (node.domain ?? defaults.domain)?.[0],
      avoid: node.avoid,
      group,
      dependsOn: node.dependsOn?.filter((other) => stated.has(other)) ?? [],
      image:
        image?.url &&
        compact({ url: image.url.join().trim(), hash: image.hash?.[0]?.trim(), size: numberIn(image.imageSize) }),
      bootScript: node.bootScript?.[0],
    });
  });
}

function sizeOf(own: Fields<Detail> = {}, ofClass: Fields<Detail> = {}): Resources | undefined {
  const size = compact({
    cores: numberIn(own.cores ?? ofClass.cores),
    memory: numberIn(own.memory ?? ofClass.memory),
    disk: numberIn(own.disk ?? ofClass.disk),
  });
  return Object.keys(size).length > 0 ? size : undefined;
}
