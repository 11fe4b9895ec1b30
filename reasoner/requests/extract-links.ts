import { addTo, compact, compareText } from '../../model/collections.ts';
import type { Affinity, LinkConstraints, LinkEnd, RequestLink, StitchPort } from '../../model/request.ts';
import { NO_TAGS, parseTags, type TagSet } from '../../model/tags.ts';
import { iri } from '../../ontology/terms.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { type Fields, numberIn } from '../sparql/fields.ts';
import { formatAddress, maskOfPrefix } from './ipv4.ts';

const CONSTRAINTS = ['via', 'avoid', 'tags', 'portTags', 'maxHops', 'backup', 'Together', 'Apart'] as const;
type Constraint = Lowercase<'Together' | 'Apart'> | 'port' | (typeof CONSTRAINTS)[number];
type Constraints = ReadonlyMap<string, Fields<Constraint>>;
type LinkField = 'link' | 'bandwidth' | 'sharedTag';
type EndField = 'endOf' | 'element' | 'address' | 'netmask' | 'mac';

const tagsIn = (lists: readonly string[] | undefined): TagSet | undefined => lists && parseTags(lists.join());

export function readConstraints(store: FactStore): Constraints {
  const isConstrained = CONSTRAINTS.some((name) => store.terms.has(iri(`sv:${name}`)));
  return isConstrained ? store.records('request/constraints') : new Map();
}

export function extractLinks(store: FactStore, constraints: Constraints): RequestLink[] {
  const records = store.records<LinkField | EndField>('request/links');
  const ends = new Map<string, LinkEnd[]>();
  for (const [id, stated] of records) for (const link of stated.endOf ?? []) addTo(ends, link, endOf(id, stated));
  return [...records]
    .filter(([, { link }]) => link)
    .map(([id, { bandwidth, sharedTag }]) =>
      compact<RequestLink>({
        id,
        ends: (ends.get(id) ?? []).sort((a, b) => compareText(a.interface, b.interface)),
        bandwidth: Math.ceil(numberIn(bandwidth) ?? 0),
        sharedTag: numberIn(sharedTag),
        constraints: constraintsOf(id, constraints),
      }),
    );
}

function endOf(id: string, stated: Fields<EndField>): LinkEnd {
  const written = stated.address?.[0];
  const netmask = stated.netmask?.[0]?.trim() || undefined;
  const [, dotted, prefix] = /^([\d.]+)\/(\d|[12]\d|3[0-2])$/.exec(written ?? '') ?? [];
  const implied = prefix && formatAddress(maskOfPrefix(Number(prefix)));
  // An address whose prefix contradicts its netmask stays as written, and so is reported.
  const agrees = implied !== undefined && (netmask ?? implied) === implied;
  return compact({
    interface: id,
    element: stated.element?.[0] as string,
    address: agrees ? dotted : written,
    netmask: netmask ?? implied,
    mac: stated.mac?.[0],
  });
}

function constraintsOf(link: string, constraints: Constraints): LinkConstraints {
  const stated = constraints.get(link) ?? {};
  return compact<LinkConstraints>({
    via: stated.via,
    avoid: stated.avoid,
    tags: tagsIn(stated.tags),
    portTags: stated.portTags
      ?.map((id) => constraints.get(id))
      .map((entry) => ({ port: entry?.port?.[0] ?? '', tags: tagsIn(entry?.tags) ?? NO_TAGS }))
      .sort((a, b) => compareText(a.port, b.port)),
    maxHops: numberIn(stated.maxHops),
    backup: stated.backup && (stated.backup[0] === iri('sv:DomainDisjoint') ? 'domains' : 'wires'),
  });
}

export function extractStitchPorts(store: FactStore): StitchPort[] {
  if (!store.terms.has(iri('topology:Device'))) return [];
  return [...store.records<'port' | 'tags'>('request/stitch-ports')].map(([id, { port, tags }]) =>
    compact({ id, port: port?.[0] as string, tags: tagsIn(tags) }),
  );
}

export function extractAffinities(constraints: Constraints): Affinity[] {
  return [...constraints].flatMap(([id, { together, apart }]): Affinity | [] => {
    if (together) return { id, kind: 'together', nodes: together };
    return apart ? { id, kind: 'apart', nodes: apart } : [];
  });
}
