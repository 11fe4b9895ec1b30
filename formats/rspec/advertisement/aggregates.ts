import { readBoolean } from '../../../model/scalars.ts';
import { ALL_TAGS, formatTags, intersectTags, parseTags } from '../../../model/tags.ts';
import { componentOfUrn, domainOfUrn } from '../../../model/urn.ts';
import { literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { textOf } from '../../../ontology/xml.ts';
import { BANDWIDTH, inRisingOrder } from '../mapping/capacities.ts';
import { all, type Draft, edit, first, replace } from '../mapping/draft.ts';
import { parts, type Slots } from '../mapping/parts.ts';
import { fact, type Rule, within } from '../mapping/rule.ts';
import { STITCHING_ROOT, setVlans, TO_VLANS, vlanText } from '../mapping/stitching.ts';
import { attribute, CAPACITY, content, INTERFACE, setText } from '../mapping/values.ts';
import { describeTagSet, tagsOfSets } from './tag-sets.ts';

/** The stitching extension describes domains and interfaces that the core of the RSpec describes too. */
const slots: Slots = { remainder: 'sv:stitchingRemainder', position: 'sv:stitchingPosition' };

const LIMITS = ['capacity', 'maximumReservableCapacity', 'unreservedCapacity'];

/** The least of a stitching port's or link's limits, in bit/s, or the text of one that cannot be read. */
export function bandwidthOf(xml: Draft): string | undefined {
  return inRisingOrder(LIMITS.map((local) => textOf(first(xml, local))))[0];
}

const bandwidth = fact<string>({
  children: LIMITS,
  get: bandwidthOf,
  put(xml, bits) {
    for (const local of LIMITS.filter((limit) => limit === 'capacity' || first(xml, limit))) {
      edit(xml, local, (element) => setText(element, bits && CAPACITY.write(bits)));
    }
  },
  ...BANDWIDTH,
});

const tags = fact<string>({
  children: [TO_VLANS[0]],
  get(link) {
    const text = vlanText(link, 'vlanRangeAvailability');
    const offered = text === undefined ? undefined : parseTags(text);
    return offered ? formatTags(intersectTags(offered, ALL_TAGS)) : text;
  },
  put: (link, text) => setVlans(link, { vlanRangeAvailability: text }),
  state(id, text, reading) {
    const offered = parseTags(text);
    if (offered) reading.describe(id, { 'ethernet:availableVLANSet': describeTagSet(reading, `${id}/tags`, offered) });
    else reading.describe(id, { 'sv:tags': literal(text) });
  },
  find(id, writing) {
    const sets = writing.resources(id, 'ethernet:availableVLANSet');
    return sets.length > 0 ? formatTags(tagsOfSets(writing, sets)) : writing.text(id, 'sv:tags');
  },
});

const property = 'sv:stitchingPart';

const links = parts({
  name: 'link',
  slots,
  identify: ({ attributes }) => attributes.id && componentOfUrn(attributes.id),
  shapes: [
    {
      property,
      type: 'ethernet:EthernetNetworkElement',
      accepts: (id, writing) => writing.is(id, 'ethernet:EthernetNetworkElement'),
      rules: [
        attribute('id', 'topology:hasURN'),
        content('remoteLinkId', 'topology:linkTo', INTERFACE),
        bandwidth,
        tags,
      ],
    },
  ],
});

function holders(name: string, type: 'sv:StitchingNode' | 'sv:StitchingPort', rules: readonly Rule[]): Rule {
  return parts({ name, shapes: [{ property, type, accepts: (id, writing) => writing.is(id, type), rules }] });
}

const ports = holders('port', 'sv:StitchingPort', [links]);
const nodes = holders('node', 'sv:StitchingNode', [ports]);

/** An aggregate's ports, at whatever depth it lists them. */
export function portsOf(aggregate: Draft): Draft[] {
  return [...all(aggregate, 'node'), aggregate].flatMap((holder) => all(holder, 'port'));
}

export function linksOf(aggregate: Draft): Draft[] {
  return [...portsOf(aggregate), aggregate].flatMap((holder) => all(holder, 'link'));
}

/** A domain is one switch, so it translates only if every link that speaks of it says so. */
function translates(aggregate: Draft): boolean {
  const stated = linksOf(aggregate).flatMap((link) => vlanText(link, 'vlanTranslation') ?? []);
  return stated.length > 0 && stated.every(readBoolean);
}

export const matrixOf = (domain: string): string => `${domain}/switch/matrix`;

const translation: Rule = {
  read(xml, id, reading) {
    if (!translates(xml)) return;
    reading.describe(matrixOf(id), { 'layer:swappingCapability': iri('ethernet:EthernetNetworkElement') });
  },
  write(xml, id, writing) {
    const swaps = writing.resource(matrixOf(id), 'layer:swappingCapability') !== undefined;
    if (swaps !== translates(xml)) for (const link of linksOf(xml)) setVlans(link, { vlanTranslation: `${swaps}` });
  },
};

type Role = 'producer' | 'consumer' | undefined;

/** Undefined for an aggregate that can be either, as one that says nothing is taken to. */
function roleOf(aggregate: Draft): Role {
  const holding = linksOf(aggregate).flatMap((link) => [first(link, 'capabilities'), first(link, ...TO_VLANS)]);
  const stated = holding
    .flatMap((holder) => all(holder, 'capability'))
    .map(textOf)
    .join();
  const [produces, consumes] = [/producer/i.test(stated), /consumer/i.test(stated)];
  return produces === consumes ? undefined : produces ? 'producer' : 'consumer';
}

const role: Rule = {
  read(xml, id, reading) {
    const stated = roleOf(xml);
    reading.describe(id, {
      'layer:isLabelProducer': stated !== 'consumer',
      'sv:acceptsLabels': stated === 'producer' ? false : undefined,
    });
  },
  write(xml, id, writing) {
    const isConsumer = writing.text(id, 'layer:isLabelProducer') !== 'true';
    const capability =
      writing.text(id, 'sv:acceptsLabels') === 'false' ? 'producer' : isConsumer ? 'consumer' : undefined;
    if (capability === roleOf(xml)) return;
    for (const link of linksOf(xml)) {
      replace(link, 'capabilities', []);
      setVlans(link, { capability });
    }
  },
};

export const AGGREGATES = within(STITCHING_ROOT, [
  parts({
    name: 'aggregate',
    slots,
    identify: ({ attributes }) => attributes.id && domainOfUrn(attributes.id),
    shapes: [
      {
        property,
        rules: [
          attribute('id', 'topology:hasURN'),
          attribute('url', 'topology:hasURL'),
          translation,
          role,
          nodes,
          ports,
          links,
        ],
      },
    ],
  }),
]);
