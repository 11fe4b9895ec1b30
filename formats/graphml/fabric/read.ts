import { groupBy } from '../../../model/collections.ts';
import type { Description } from '../../../ontology/description.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { LeftOut } from '../../left-out.ts';
import type { GraphmlGraph } from '../graph.ts';
import { idOf, Vertex } from './model.ts';
import { facilityDomains, switchDomain } from './network.ts';
import { siteDomain } from './site.ts';

/** Each site's servers are one domain, and each switch is one. The files join where their NodeIDs are equal. */
export function readFabric(graph: GraphmlGraph, file: string): Description {
  const leftOut = new LeftOut(file);
  const nodes = graph
    .filterNodes((_, { data }) => data.Class === 'NetworkNode')
    .map((key) => new Vertex(graph, key, file));
  const ofType = (...types: string[]): Vertex[] => nodes.filter(({ data }) => types.includes(data.Type ?? ''));
  const machines = ofType('Server', 'NAS').filter(({ isStub }) => !isStub);
  const switches = ofType('Switch');
  const domains = [
    ...groupBy(machines, ({ data }) => data.Site ?? '').map((site) => siteDomain(site, switches, leftOut)),
    ...switches.filter(({ isStub }) => !isStub).map((vertex) => switchDomain(vertex, leftOut)),
    ...ofType('Facility').flatMap((vertex) => facilityDomains(vertex, leftOut)),
  ];
  if (domains.length === 0)
    throw new UnreadableError(
      file,
      'it is a FABRIC graph, but advertises no server or switch. It may describe a slice, or only the totals of sites',
    );
  const known = new Set(ofType('Server', 'NAS', 'Switch', 'Facility'));
  for (const { name, data, line } of nodes.filter((node) => !known.has(node)))
    leftOut.note(idOf(name), name, `a node of the type ${data.Type} cannot be booked`, line);
  return leftOut.advertise(domains);
}
