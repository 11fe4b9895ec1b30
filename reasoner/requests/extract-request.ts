import { byId, compact, sortedSet } from '../../model/collections.ts';
import type { Request, Term } from '../../model/request.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { booleanIn, type Fields } from '../sparql/fields.ts';
import type { Finding } from '../validation/findings.ts';
import { extractLinks, extractSets, extractStitchPorts, readConstraints } from './extract-links.ts';
import { extractNodes, limitInterfaces } from './extract-nodes.ts';
import { withSettings } from './extract-settings.ts';

type Reservation = Fields<
  | 'domain'
  | 'image'
  | 'avoid'
  | 'openflow'
  | 'start'
  | 'end'
  | 'durationPart'
  | 'bestEffort'
  | 'preemptible'
  | 'autoRenew'
  | 'movable'
>;

/** Makes what it can of a request that breaks rules too, so that all its faults are found at once. */
export function extractRequest(store: FactStore, findings: Finding[]): Request {
  const [[id, reservation] = ['', {}]] = store.records('request/reservation') as Map<string, Reservation>;
  const constraints = readConstraints(store);
  const avoiding = <T extends { readonly avoid?: readonly string[] }>(wishes: T): T =>
    reservation.avoid ? { ...wishes, avoid: sortedSet([...(wishes.avoid ?? []), ...reservation.avoid]) } : wishes;
  const nodes = extractNodes(store, reservation, findings).map(avoiding).sort(byId);
  const links = extractLinks(store, constraints, findings)
    .map((link) => ({ ...link, constraints: avoiding(link.constraints) }))
    .sort(byId);
  limitInterfaces(nodes, links);
  const request = {
    id,
    nodes,
    stitchPorts: extractStitchPorts(store).sort(byId),
    links,
    ...extractSets(constraints, links),
    term: termOf(reservation),
    openflow: reservation.openflow !== undefined,
  };
  return withSettings(request, store);
}

function termOf(stated: Reservation): Term {
  const instant = ([text]: readonly string[] = []): number | undefined =>
    text === undefined ? undefined : Date.parse(text.endsWith('Z') ? text : `${text}Z`);
  const seconds = stated.durationPart?.reduce((sum, part) => sum + Number.parseFloat(part), 0);
  return compact({
    start: instant(stated.start),
    end: instant(stated.end),
    duration: seconds && Math.ceil(seconds * 1000),
    bestEffort: booleanIn(stated.bestEffort),
    preemptible: booleanIn(stated.preemptible),
    autoRenew: booleanIn(stated.autoRenew),
    movable: booleanIn(stated.movable),
  });
}
