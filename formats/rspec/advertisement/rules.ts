import { componentOfUrn, domainOfUrn, interfaceUrn, managerUrn } from '../../../model/urn.ts';
import { capacities } from '../mapping/capacities.ts';
import type { Draft } from '../mapping/draft.ts';
import { list } from '../mapping/lists.ts';
import { parts } from '../mapping/parts.ts';
import { inTurn, through, within } from '../mapping/rule.ts';
import { attribute, type Codec, NUMBER } from '../mapping/values.ts';
import { AGGREGATES } from './aggregates.ts';
import { DOMAINS } from './domains.ts';
import { NODE_TYPE, poolKindOf } from './pools.ts';

const MANAGER: Codec = { read: domainOfUrn, write: managerUrn, term: (id) => id };

const identify = ({ attributes }: Draft): string | undefined =>
  attributes.component_id && componentOfUrn(attributes.component_id);

const NAMES = [attribute('component_id', 'topology:hasURN'), attribute('component_name', 'topology:hasName')];

const DEVICE = [
  ...NAMES,
  attribute('component_manager_id', 'request:inDomain', MANAGER),
  within('location', [
    through('location:locatedAt', 'location:Location', [
      attribute('latitude', 'geo:lat', NUMBER),
      attribute('longitude', 'geo:long', NUMBER),
    ]),
  ]),
  parts({
    name: 'interface',
    identify,
    shapes: [{ property: 'topology:hasInterface', type: 'topology:Interface', rules: NAMES }],
  }),
];

const POOL_SIZE = through('layer:availableLabelSet', 'layer:LabelSet', [
  within('hardware_type', [within(NODE_TYPE, [attribute('type_slots', 'collections:size', NUMBER)])]),
]);

const nodes = parts({
  name: 'node',
  identify,
  shapes: [
    {
      property: 'sv:listsNode',
      type: 'topology:Device',
      matches: (xml) => poolKindOf(xml) !== undefined,
      accepts: (id, writing) => writing.resource(id, 'layer:availableLabelSet') !== undefined,
      rules: [...DEVICE, POOL_SIZE],
    },
    { property: 'sv:listsNode', type: 'topology:Device', rules: DEVICE },
  ],
});

const ends = list({
  name: 'interface_ref',
  attribute: 'component_id',
  normalise: (urn) => interfaceUrn(componentOfUrn(urn)),
  state: (id, urn, reading) => reading.describe(id, { 'topology:hasInterface': componentOfUrn(urn) }),
  find: (id, writing) => writing.resources(id, 'topology:hasInterface').map(interfaceUrn),
});

const links = parts({
  name: 'link',
  identify,
  shapes: [
    { property: 'sv:listsLink', type: 'topology:LinkConnection', rules: [capacities('component_id'), ...NAMES, ends] },
  ],
});

export const ADVERTISEMENT = inTurn([DOMAINS, nodes, links, AGGREGATES]);
