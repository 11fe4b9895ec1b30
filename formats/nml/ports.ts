import { unlessEmpty } from '../../model/collections.ts';
import type { Port } from '../../model/domain.ts';
import { readNumber } from '../../model/scalars.ts';
import { ALL_TAGS, intersectTags, parseTags, rangesOf, type TagSet, tagsOfRanges } from '../../model/tags.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import type { LeftOut } from '../left-out.ts';
import { asIri, networkPort, smallest } from '../network.ts';

export const URN_PREFIX = /^urn:ogf:network:/i;

/** A port, with what decides which services have it. */
export interface NmlPort {
  readonly port: Port;
  /** Its own id and those of its halves. */
  readonly names: readonly string[];
  readonly encoding: string | undefined;
}

/** The id that an element has or refers to, whether or not it is a good one. */
export const namedIn = ({ attributes }: XmlElement): string => asIri(attributes.id ?? attributes.idRef ?? '');

export const holdersIn = (topology: XmlElement): XmlElement[] => [topology, ...childrenOf(topology, 'Node')];

/** Such as `vlan` or `mpls`. */
export function labelTypeOf({ attributes }: XmlElement): string | undefined {
  return (attributes.labeltype ?? attributes.labelType)?.trim().split(/[#/]/).at(-1)?.toLowerCase() || undefined;
}

export function idOf(element: XmlElement, file: string): string {
  const id = namedIn(element);
  if (/^[a-z][\w+.-]*:/i.test(id)) return id;
  throw new UnreadableError(
    file,
    `a ${element.local} needs an id that is a URI, such as urn:ogf:network:...`,
    element.line,
  );
}

/** What an element's relations of one type, such as `isAlias`, lead to. */
export function related(element: XmlElement | undefined, type: string): XmlElement[] {
  return childrenOf(element, 'Relation')
    .filter(({ attributes }) => attributes.type?.trim().split(/[#/]/).at(-1) === type)
    .flatMap((relation) => childrenOf(relation));
}

/**
 * A file names its peers' one-way ports, not their two-way ones. So a peering port is known by what both files can
 * work out: its inbound half, less the suffix. By NSI's convention that is the two-way port's own id.
 */
const withoutDirection = (id: string): string => id.replace(/[:-](in|out)$/, '');

/** The two-way ports of a topology and its nodes. A faulty one is left out, as is one whose id is `taken`. */
export function readPorts(topology: XmlElement, taken: Set<string>, leftOut: LeftOut): NmlPort[] {
  const { file } = leftOut;
  const holders = holdersIn(topology);
  const halvesOf = (type: string): Map<string, XmlElement> =>
    new Map(holders.flatMap((holder) => related(holder, type)).map((half) => [namedIn(half), half]));
  const [inbound, outbound] = [halvesOf('hasInboundPort'), halvesOf('hasOutboundPort')];

  const readPort = (element: XmlElement): NmlPort => {
    const stated = idOf(element, file);
    const ids = [...childrenOf(element, 'PortGroup'), ...childrenOf(element, 'Port')].map((half) => idOf(half, file));
    const [inId, outId] = [ids.find((id) => inbound.has(id)), ids.find((id) => outbound.has(id))];
    if (inId === undefined || outId === undefined) {
      const missing = inId === undefined ? 'hasInboundPort' : 'hasOutboundPort';
      throw new UnreadableError(file, `no ${missing} relation describes a half of it`, element.line);
    }
    const halves = [inbound.get(inId), outbound.get(outId)] as [XmlElement, XmlElement];
    // Some edge ports name their own other half.
    const peersOf = (half: XmlElement): string[] =>
      related(half, 'isAlias')
        .map((peer) => idOf(peer, file))
        .filter((peer) => !ids.includes(peer));
    const peers = [peersOf(halves[1]), peersOf(halves[0])].find((list) => list.length > 0) ?? [];
    const id = peers.length > 0 ? withoutDirection(inId) : stated;
    const names = [stated, stated.replace(URN_PREFIX, ''), inId, outId, textOf(childOf(element, 'name')).trim()];
    if (taken.has(id)) throw new UnreadableError(file, 'it is described twice', element.line);
    const [inTags, outTags] = halves.map((half) => tagsOf(half, file));
    const port = networkPort({
      id,
      aliases: [...new Set(names)].filter((name) => name !== id && name !== ''),
      linkTo: peers.map(withoutDirection),
      peerNames: unlessEmpty(halves.flatMap(peersOf)),
      bandwidth: smallest(halves.flatMap((half) => capacitiesOf(half, file))),
      ...(inTags || outTags ? { tags: intersectTags(inTags ?? [], outTags ?? []) } : { untagged: true }),
    });
    taken.add(id);
    return { port, names: [stated, inId, outId], encoding: halves[0].attributes.encoding?.trim() };
  };
  return holders
    .flatMap((holder) => childrenOf(holder, 'BidirectionalPort'))
    .flatMap((xml) => leftOut.tolerate(idOf(topology, file), `The port ${namedIn(xml)}`, () => readPort(xml)) ?? []);
}

/** Undefined for a half with no label, which is untagged. */
function tagsOf(half: XmlElement, file: string): TagSet | undefined {
  const labels = [...childrenOf(half, 'LabelGroup'), ...childrenOf(half, 'Label')];
  if (labels.length === 0) return undefined;
  const all: TagSet[] = [];
  for (const label of labels) {
    if ((labelTypeOf(label) ?? 'vlan') !== 'vlan') continue;
    const tags = parseTags(textOf(label));
    if (!tags) {
      throw new UnreadableError(
        file,
        `"${textOf(label).trim().slice(0, 60)}" is no list of tags, such as 100-199,300`,
        label.line,
      );
    }
    all.push(tags);
  }
  return intersectTags(tagsOfRanges(all.flatMap(rangesOf)), ALL_TAGS);
}

/** In bit/s. */
function capacitiesOf(half: XmlElement, file: string): number[] {
  return [...childrenOf(half, 'capacity'), ...childrenOf(half, 'maximumReservableCapacity')].map((element) => {
    const text = textOf(element).trim();
    const bits = readNumber(text);
    if (bits !== undefined && bits >= 0) return bits;
    throw new UnreadableError(file, `${element.local} "${text.slice(0, 60)}" is not a number of bit/s`, element.line);
  });
}
