import { addTo } from '../../../model/collections.ts';
import { literal, type Statements } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { all, type Draft, first } from '../mapping/draft.ts';
import type { Reading } from '../mapping/reading.ts';
import type { Rule } from '../mapping/rule.ts';
import { EMULAB, JACKS, SELVEDGE } from '../namespaces.ts';
import { bindingOf } from './binding.ts';
import { demandsOf, elementsOf, plainValueOf } from './demands.ts';
import { isRemoteBlockstore } from './node.ts';
import { type Slip, slipsIn } from './slips.ts';

/** What is noted of a node before other rules take its element apart. */
interface Listed {
  readonly xml: Draft;
  readonly clientId: string;
  readonly site: string | undefined;
  readonly manager: string | undefined;
  readonly isGroup: boolean;
  /** A key that it shares with the nodes that must be on its host. */
  readonly colocate: string | undefined;
  readonly parent: string | undefined;
}

/**
 * What follows from the XML that no other rule takes: slips, settings for the handlers, and which nodes go together or
 * apart. The XML stays in the remainder and is what is written again, so these resources are marked and never written.
 */
export const DERIVED: Rule = {
  read(xml, reservation, reading) {
    const nodes = all(xml, 'node').map(listed);
    for (const { xml: at, message } of [...slipsIn(xml), ...sitesOfGroups(nodes)]) {
      const slip = derive(reading, `${reservation}/${at.local}`, { 'sv:rspecSlip': literal(message) });
      reading.lines.set(slip, at.line ?? 1);
    }
    const settings = [xml, ...elementsOf(xml)].map((element) => ({
      kind: element.local,
      clientId: element.attributes.client_id ?? '',
      statements: settingsOf(element),
    }));
    reading.later(() => {
      for (const { kind, clientId, statements } of settings) {
        const owner = kind === 'rspec' ? reservation : reading.named(kind, clientId);
        if (!owner) continue;
        const ids = statements.map((each) =>
          derive(reading, `${owner}/${each['sv:extraDisk'] ? 'blockstore' : 'setting'}`, each),
        );
        reading.describe(owner, { 'sv:setting': ids });
      }
      for (const { name, members, ...statements } of [...siteSets(nodes), ...hostSets(nodes)]) {
        const ids = [...new Set(members.flatMap((clientId) => reading.named('node', clientId) ?? []))];
        if (ids.length < 2) continue;
        const set = derive(reading, reading.iriOf(name), { ...statements, 'collections:element': ids });
        reading.describe(reservation, { 'collections:element': set });
      }
    });
  },
  write() {},
};

function derive(reading: Reading, wanted: string, statements: Statements): string {
  return reading.describe(reading.mint(wanted), { ...statements, 'sv:derivedFromRspec': true });
}

function settingsOf(element: Draft): Statements[] {
  return demandsOf(element).map(({ name, xml }) => {
    const isLocalDisk = name === 'blockstore' && xml.uri === EMULAB && !isRemoteBlockstore(element);
    return {
      'topology:hasName': literal(name),
      'sv:settingValue': literal(JSON.stringify(plainValueOf(xml))),
      'sv:extraDisk': isLocalDisk ? literal(xml.attributes.size?.trim() || undefined) : undefined,
    };
  });
}

function listed(node: Draft): Listed {
  const { client_id: clientId = '', colocate } = node.attributes;
  const site = first(node, [JACKS, 'site'])?.attributes.id?.trim();
  const relation = all(node, 'relation').find(({ attributes }) => attributes.type === 'instantiate_on');
  return {
    xml: node,
    clientId,
    // Jacks writes this for what is in no site.
    site: site === 'undefined' ? undefined : site || undefined,
    manager: bindingOf(node),
    isGroup: first(node, [SELVEDGE, 'group']) !== undefined,
    colocate: colocate?.trim() || undefined,
    parent: relation?.attributes.client_id,
  };
}

type NodeSet = Statements & { readonly name: string; readonly members: readonly string[] };

const together = (name: string, nodes: readonly Listed[]): NodeSet => ({
  name,
  members: nodes.map(({ clientId }) => clientId),
  'rdf:type': iri('sv:Together'),
});

function groupedBy(nodes: readonly Listed[], key: 'site' | 'colocate'): [string, Listed[]][] {
  const groups = new Map<string, Listed[]>();
  for (const node of nodes) if (node[key] !== undefined) addTo(groups, node[key], node);
  return [...groups];
}

/**
 * The nodes of one Jacks site are in one domain, and those of different sites in different ones. Jacks leaves the site
 * on a node that has since been bound, and then the binding decides.
 */
function siteSets(nodes: readonly Listed[]): NodeSet[] {
  const sets: NodeSet[] = [];
  /** One node for each site, or for each manager that sites are bound to. */
  const delegates = new Map<string | Listed[], string>();
  let isAnyFree = false;
  for (const [site, members] of groupedBy(nodes, 'site')) {
    const bound = members.find(({ manager }) => manager);
    const following = members.filter((node) => node === bound || !node.manager);
    sets.push(together(`site ${site.replace(/^site\s*/i, '')}`, following));
    const delegate = bound?.isGroup === false ? bound : following.find(({ isGroup }) => !isGroup);
    if (delegate) delegates.set(bound?.manager ?? members, delegate.clientId);
    isAnyFree ||= !bound;
  }
  if (isAnyFree) sets.push({ name: 'the sites', members: [...delegates.values()], 'rdf:type': iri('sv:Apart') });
  return sets;
}

/** One node of each site is kept apart from the others. A group cannot be that node, since its members would be too. */
function sitesOfGroups(nodes: readonly Listed[]): Slip[] {
  const sites = groupedBy(nodes, 'site');
  return sites.flatMap(([site, members]) => {
    if (sites.length < 2 || members.some(({ isGroup, manager }) => manager || !isGroup)) return [];
    const message = `The site "${site}" has only groups, so it cannot be kept apart from the others. Bind one to a domain.`;
    return { xml: (members[0] as Listed).xml, message };
  });
}

/** A VM that is instantiated on one of the request's own machines is at least in that machine's domain. */
function hostSets(nodes: readonly Listed[]): NodeSet[] {
  const colocated = groupedBy(nodes, 'colocate').map(([key, members]) => ({
    ...together(`colocate ${key}`, members),
    'sv:by': literal('host'),
  }));
  const instantiated = nodes.flatMap(({ clientId, parent }) =>
    parent === undefined ? [] : { ...together(`${clientId} on ${parent}`, []), members: [clientId, parent] },
  );
  return [...colocated, ...instantiated];
}
