import { literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { capacities } from '../mapping/capacities.ts';
import { all, create, type Draft, first, type Name, replace } from '../mapping/draft.ts';
import { references } from '../mapping/lists.ts';
import { parts } from '../mapping/parts.ts';
import { fact, implied, type Rule, through } from '../mapping/rule.ts';
import { SHARED_VLAN } from '../namespaces.ts';
import { isA } from './classes.ts';
import { LINK_CONSTRAINTS } from './constraints.ts';
import { FIRST_END, SENDS } from './directions.ts';
import { CARRIED, IDENTITY, identify, NDL, ndlName, setNdlName } from './identity.ts';

const SHARED: Name = [SHARED_VLAN, 'link_shared_vlan'];

const sharedTag = fact<string>({
  children: [SHARED],
  get(xml) {
    const { name, vlantag = '' } = first(xml, SHARED)?.attributes ?? {};
    return /^\d+$/.test(vlantag) ? vlantag : name;
  },
  put: (xml, name) => replace(xml, SHARED, name === undefined ? [] : [create(xml, SHARED, { name })]),
  state: (id, tag, reading) => reading.describe(id, { 'layer:label_ID': literal(tag) }),
  find: (id, writing) => writing.takeOne(id, 'layer:label_ID')?.value,
});

/** Two ends make a point-to-point link, unless they join a shared VLAN. */
const usualCast = (xml: Draft): string =>
  all(xml, 'interface_ref').length === 2 && !first(xml, SHARED) ? 'point-to-point' : 'broadcast';

const cast = fact<string>({
  children: ['interface_ref', SHARED, NDL],
  get: (xml) => ndlName(xml, 'cast') ?? usualCast(xml),
  put: (xml, value) => setNdlName(xml, 'cast', value === usualCast(xml) ? undefined : value),
  state: (id, value, reading) =>
    reading.describe(id, {
      'rdf:type': iri(value === 'broadcast' ? 'topology:BroadcastConnection' : 'topology:NetworkConnection'),
    }),
  find(id, writing) {
    const isBroadcast = writing.is(id, 'topology:BroadcastConnection');
    writing.takeType(id, isBroadcast ? 'topology:BroadcastConnection' : 'topology:NetworkConnection');
    return isBroadcast ? 'broadcast' : 'point-to-point';
  },
});

/** 100 Gbit/s. ExoGENI long read a bare capacity as bits, so old requests say this for 100 Mbit/s. */
const IMPLAUSIBLE_KILOBITS = 100_000_000;

const doubtfulUnit: Rule = {
  read(xml, id, reading) {
    const bare = all(xml, 'property').map(({ attributes }) => Number(attributes.capacity));
    reading.describe(id, {
      'sv:doubtfulKilobits': bare.find((kilobits) => Number.isFinite(kilobits) && kilobits >= IMPLAUSIBLE_KILOBITS),
    });
  },
  write(xml, id, writing) {
    if (writing.take(id, 'sv:doubtfulKilobits').length > 0) return;
    // A link that is really that fast gets its unit, so that no reader doubts it.
    for (const { attributes } of all(xml, 'property'))
      if (Number(attributes.capacity) >= IMPLAUSIBLE_KILOBITS) attributes.capacity += 'kbps';
  },
};

/** Capacities name the link, so they are read before its `client_id` is taken, and written after it is put. */
const NAMED = [doubtfulUnit, capacities('client_id'), IDENTITY];
const ENDS = references('interface_ref', 'topology:hasInterface', 'interface');
const SHARED_TAG = through('layer:label', 'layer:Label', [sharedTag]);

const isTunnel = (xml: Draft): boolean =>
  all(xml, 'link_type').some(({ attributes }) => /tunnel/i.test(attributes.name ?? ''));

export function links(...more: Rule[]): Rule {
  const ethernet = implied('layer:atLayer', iri('ethernet:EthernetNetworkElement'));
  return parts({
    name: 'link',
    identify,
    shapes: [
      {
        property: 'sv:carries',
        type: 'sv:Tunnel',
        matches: isTunnel,
        accepts: (id, writing) => writing.is(id, 'sv:Tunnel'),
        rules: [...NAMED, ...more, ENDS, SHARED_TAG],
      },
      {
        property: 'collections:element',
        accepts: (id, writing) => isA(id, 'topology:Link', writing),
        rules: [SENDS, ...NAMED, ...more, cast, ethernet, FIRST_END, ENDS, SHARED_TAG, LINK_CONSTRAINTS],
      },
      {
        property: 'sv:carries',
        type: 'sv:ForeignLink',
        accepts: (id, writing) => writing.is(id, 'sv:ForeignLink'),
        rules: [CARRIED],
      },
    ],
  });
}
