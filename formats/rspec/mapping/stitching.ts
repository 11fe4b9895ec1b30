import { textOf } from '../../../ontology/xml.ts';
import { STITCHING } from '../namespaces.ts';
import { all, create, type Draft, edit, first, type Name } from './draft.ts';
import { setText } from './values.ts';

export const STITCHING_ROOT: Name = [STITCHING, 'stitching'];

/** The schema requires a time, as free text. Results here never depend on the clock. */
export function stitchingElement(children: Draft[]): Draft {
  return create({ uri: '' }, STITCHING_ROOT, { lastUpdateTime: 'unknown' }, children);
}

/** From a stitching `link` down to its VLAN elements. */
export const TO_VLANS = [
  'switchingCapabilityDescriptor',
  'switchingCapabilitySpecificInfo',
  'switchingCapabilitySpecificInfo_L2sc',
] as const;

export function vlanText(link: Draft | undefined, local: string): string | undefined {
  const element = first(link, ...TO_VLANS, local);
  return element && textOf(element).trim();
}

/** An element of the stitching extension that holds only text. */
export function leaf(parent: Pick<Draft, 'uri'>, local: string, text: string | number | boolean): Draft {
  return create(parent, local, {}, text === '' ? [] : [`${text}`]);
}

/** The descriptor of an Ethernet link, holding the given VLAN elements. */
export function descriptor(
  parent: Pick<Draft, 'uri'>,
  vlans: Readonly<Record<string, string | boolean | undefined>>,
): Draft {
  const leaves = Object.entries(vlans).flatMap(([local, text]) =>
    text === undefined ? [] : leaf(parent, local, text),
  );
  return create(parent, TO_VLANS[0], {}, [
    leaf(parent, 'switchingcapType', 'l2sc'),
    leaf(parent, 'encodingType', 'ethernet'),
    create(parent, TO_VLANS[1], {}, [create(parent, TO_VLANS[2], {}, leaves)]),
  ]);
}

/** Sets the text of a stitching link's VLAN elements. */
export function setVlans(link: Draft, vlans: Readonly<Record<string, string | undefined>>): void {
  const holder = first(link, ...TO_VLANS);
  if (!holder) link.children.push(descriptor(link, vlans));
  else for (const [local, text] of Object.entries(vlans)) edit(holder, local, (element) => setText(element, text));
}

/** Unlike the core schema, the stitching schema fixes the order of children. This one order serves all its types. */
const ORDER = new Map(
  `globalId aggregatetype stitchingmode scheduledservices negotiatedservices lifetime address remoteLinkId
  trafficEngineeringMetric capacity maximumReservableCapacity minimumReservableCapacity granularity unreservedCapacity
  linkProtectionTypes administrativeGroups switchingCapabilityDescriptor switchingcapType encodingType
  switchingCapabilitySpecificInfo capability interfaceMTU vlanRangeAvailability suggestedVLANRange vlanTranslation
  aggregateIdRef nodeIdRef portIdRef linkIdRef path hop aggregate node port link nextHop`
    .split(/\s+/)
    .map((local, rank) => [local, rank]),
);

export function sortStitching(rspec: Draft): void {
  const rank = (child: Draft | string): number =>
    typeof child === 'string' ? 0 : (ORDER.get(child.local) ?? ORDER.size);
  const sort = (xml: Draft): void => {
    xml.children.sort((a, b) => rank(a) - rank(b));
    for (const child of xml.children) if (typeof child !== 'string' && child.uri === xml.uri) sort(child);
  };
  for (const stitching of all(rspec, STITCHING_ROOT)) sort(stitching);
}
