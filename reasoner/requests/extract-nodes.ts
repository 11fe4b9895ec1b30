import { compact, unlessEmpty } from '../../model/collections.ts';
import type { NodeKind } from '../../model/domain.ts';
import { type Group, memberId, type RequestLink, type RequestNode } from '../../model/request.ts';
import { countTags, eachTag, parseTags, tagRange } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import { componentsOf, hardwareName, queryHardware } from '../hardware.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { booleanIn, type Fields, numberIn, resourcesOf } from '../sparql/fields.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

/** The most machines and volumes in one request, with groups expanded. */
export const MAX_NODES = 100_000;
/** Every member of a group repeats the group's id, and has an interface on each of its links. */
const MAX_ID_CHARACTERS = 32_000_000;
const MAX_INTERFACES = 500_000;

export class TooManyNodes extends Error {
  constructor(
    readonly element: string,
    limit: string,
  ) {
    super(`The request has more than ${limit}, counting the members of groups.`);
  }
}

export function limitInterfaces(nodes: readonly RequestNode[], links: readonly RequestLink[]): void {
  const sizes = new Map(nodes.map(({ id, group }) => [id, group?.members.length ?? 1]));
  let room = MAX_INTERFACES;
  for (const { id, ends } of links) {
    for (const { element } of ends) room -= sizes.get(element) ?? 1;
    if (room < 0) throw new TooManyNodes(id, `${MAX_INTERFACES} interfaces`);
  }
}

/** Emulab and ExoGENI have hardware types that say only what kind of node is meant. */
const ANY_HARDWARE: Record<NodeKind, RegExp> = {
  vm: /^(pc|pcvm|orca-vm-cloud)$/i,
  'bare-metal': /^(pc|orca-xcat-cloud)$/i,
  volume: /^orca-iscsi-luns$/i,
};

type NodeField = 'kind' | 'type' | 'domain' | 'avoid' | 'dependsOn' | 'image' | 'bootScript' | 'sizeClass';
type HostField = 'host' | 'component';
type GroupField = 'group' | 'count' | 'members' | 'splittable';
type Detail = 'cores' | 'memory' | 'disk' | 'url' | 'hash' | 'imageSize';

export function extractNodes(
  store: FactStore,
  defaults: Fields<'domain' | 'image'>,
  findings: Finding[],
): RequestNode[] {
  if (!store.terms.has(iri('compute:ComputeElement')) && !store.terms.has(iri('storage:NetworkStorage'))) return [];
  const details = store.records<Detail>('request/details');
  const stated = store.records<NodeField | HostField | GroupField>('request/nodes');
  const hardware = queryHardware(store);
  let [count, characters] = [0, 0];
  return [...stated].map(([id, node]) => {
    const kind = node.kind?.[0] as NodeKind;
    const members = parseTags(node.members?.[0] ?? '') ?? [];
    const numbers = members.length > 0 ? members : tagRange(0, (numberIn(node.count) ?? 1) - 1);
    const size = node.group ? countTags(numbers) : 1;
    count += size;
    characters += size * id.length;
    if (count > MAX_NODES) throw new TooManyNodes(id, `${MAX_NODES} nodes`);
    if (characters > MAX_ID_CHARACTERS) throw new TooManyNodes(id, `${MAX_ID_CHARACTERS} characters of node ids`);
    const group =
      node.group && compact<Group>({ members: [...eachTag(numbers)], splittable: booleanIn(node.splittable) });
    if (group && node.count && group.members.length !== Math.max(0, numberIn(node.count) ?? 0)) {
      const message = `${shown(id)} has a layer:numCE of ${node.count[0]}, but sv:members names ${group.members.length}.`;
      findings.push(violation('conflicting-values', id, message));
    }
    const clash = group?.members.map((n) => memberId(id, n)).find((member) => stated.has(member));
    if (clash)
      findings.push(violation('duplicate-id', clash, `${shown(clash)} is both a node and a member of ${shown(id)}.`));
    const image = kind === 'volume' ? undefined : details.get((node.image ?? defaults.image)?.[0] ?? '');
    const measure = (name: Detail) => details.get(id)?.[name] ?? details.get(node.sizeClass?.[0] ?? '')?.[name];
    return compact<RequestNode>({
      id,
      kind,
      type: node.type?.[0],
      size: resourcesOf(measure('cores'), measure('memory'), measure('disk')),
      host: (node.host ?? node.component)?.[0]?.trim(),
      hardwareType: hardware
        .get(id)
        ?.hardwareType?.map(hardwareName)
        .find((type) => !ANY_HARDWARE[kind].test(type)),
      components: unlessEmpty(componentsOf(id, hardware).filter((component) => component.count > 0)),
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
