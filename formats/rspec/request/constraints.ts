import { asIri } from '../../../model/urn.ts';
import { iri, type TermName } from '../../../ontology/terms.ts';
import { all, create, first, type Name, replace } from '../mapping/draft.ts';
import { list, references } from '../mapping/lists.ts';
import { parts } from '../mapping/parts.ts';
import { fact, inTurn, type Rule, within } from '../mapping/rule.ts';
import { attribute, type Codec, NUMBER, PLACE } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';

const BACKUPS = new Map([
  ['wires', iri('sv:WireDisjoint')],
  ['domains', iri('sv:DomainDisjoint')],
  ['risks', iri('sv:RiskDisjoint')],
]);

const BACKUP: Codec = {
  read: (text) => BACKUPS.get(text.trim()) ?? asIri(text),
  write: (value) => [...BACKUPS].find(([, backup]) => backup === value)?.[0] ?? value,
  term: (value) => value,
};

function places(local: string, property: TermName): Rule {
  return list({
    name: [SELVEDGE, local],
    attribute: 'name',
    normalise: PLACE.read,
    state: (id, place, reading) => reading.describe(id, { [property]: PLACE.term(place) }),
    find: (id, writing) => writing.takeRest(id, property).map(({ value }) => value),
  });
}

const ROUTE: Name = [SELVEDGE, 'route'];

const route = fact<string[]>({
  children: [ROUTE],
  get: (xml) =>
    first(xml, ROUTE) ? all(xml, ROUTE).map(({ attributes }) => PLACE.read(attributes.name ?? '')) : undefined,
  put: (xml, names = []) =>
    replace(
      xml,
      ROUTE,
      names.map((name) => create(xml, ROUTE, { name })),
    ),
  state(id, names, reading) {
    const list = names.reduceRight(
      (rest, name, position) =>
        reading.describe(`${id}/route/${position}`, { 'rdf:first': PLACE.term(name), 'rdf:rest': rest }),
      iri('rdf:nil'),
    );
    reading.describe(id, { 'sv:route': list });
  },
  find(id, writing) {
    const names = new Map<string, string>();
    let cell = writing.takeOne(id, 'sv:route')?.id;
    for (; cell && cell !== iri('rdf:nil') && !names.has(cell); cell = writing.takeOne(cell, 'rdf:rest')?.id)
      names.set(cell, PLACE.read(writing.takeOne(cell, 'rdf:first')?.value ?? ''));
    return names.size > 0 ? [...names.values()] : undefined;
  },
});

export const NODE_CONSTRAINTS = inTurn([
  places('avoid', 'sv:avoid'),
  references([SELVEDGE, 'depends_on'], 'request:dependOn', 'node'),
]);

export const LINK_CONSTRAINTS = inTurn([
  within(
    [SELVEDGE, 'constraints'],
    [
      attribute('tags', 'sv:tags'),
      attribute('max_hops', 'sv:maxHops', NUMBER),
      attribute('max_latency', 'sv:maxLatency', NUMBER),
      attribute('minimize', 'sv:minimize'),
      attribute('backup', 'sv:backup', BACKUP),
    ],
  ),
  places('via', 'sv:via'),
  route,
  places('avoid', 'sv:avoid'),
  parts({
    name: [SELVEDGE, 'port_tags'],
    shapes: [
      {
        property: 'sv:portTags',
        accepts: (id, writing) => writing.holders(id, 'sv:rspecHop').length === 0,
        rules: [attribute('port', 'sv:port', PLACE), attribute('tags', 'sv:tags')],
      },
    ],
  }),
]);

function affinities(local: string, type: TermName): Rule {
  return parts({
    name: [SELVEDGE, local],
    shapes: [
      {
        property: 'collections:element',
        type,
        accepts: (id, writing) => writing.is(id, type),
        rules: [
          attribute('by', 'sv:by'),
          attribute('disjoint', 'sv:disjoint', BACKUP),
          references('member', 'collections:element', 'node', 'link'),
        ],
      },
    ],
  });
}

export const AFFINITIES = inTurn([affinities('together', 'sv:Together'), affinities('apart', 'sv:Apart')]);
