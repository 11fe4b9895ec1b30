import { groupBy } from '../../model/collections.ts';
import type { Domain, Port, Underlay } from '../../model/domain.ts';
import { LAYERS } from '../../model/layers.ts';
import { type GraphBuilder, literal } from '../../ontology/graph-builder.ts';
import { term } from '../../ontology/terms.ts';

type PortWriter = (port: Port) => string;

/** Writes a domain's switches and the devices below them, and returns their ids. */
export function describeDevices(graph: GraphBuilder, domain: Domain, describePort: PortWriter): string[] {
  const { switches, ports, underlays = [] } = domain;
  if (!switches) return describeOneSwitch(graph, domain, describePort);
  // A carried wire is stated by its cables and patches, from which a reader derives it again.
  const carried = new Set(underlays.flatMap(({ ends: [a, b] }) => [`${a} ${b}`, `${b} ${a}`]));
  for (const port of ports) {
    describePort({ ...port, linkTo: port.linkTo.filter((far) => !carried.has(`${port.id} ${far}`)) });
    graph.describe(port.id, { 'topology:interfaceOf': port.device });
  }
  const upper = switches.map(({ id, translates, pools }) =>
    graph.describe(id, {
      'rdf:type': [term('topology:Device'), term('sv:Switch')],
      'topology:hasSwitchMatrix': describeMatrix(graph, id, translates),
      'layer:availableLabelSet': pools,
    }),
  );
  return [...new Set(upper.concat(underlays.flatMap((underlay) => describeUnderlay(graph, underlay))))];
}

/** Nodes attach through the ports of the device that holds their pool, so ports are grouped by their pools. */
function describeOneSwitch(graph: GraphBuilder, { id, ports, translates }: Domain, describePort: PortWriter): string[] {
  const matrix = describeMatrix(graph, id, translates);
  const groups: Port[][] = ports.length === 0 ? [[]] : groupBy(ports, ({ pools }) => pools.join(' '));
  return groups.map((own, number) =>
    graph.describe(`${id}/device/${number}`, {
      'rdf:type': term('topology:Device'),
      'topology:hasSwitchMatrix': matrix,
      'layer:availableLabelSet': own[0]?.pools,
      'topology:hasInterface': own.map(describePort),
    }),
  );
}

const describeMatrix = (graph: GraphBuilder, owner: string, translates: boolean): string =>
  graph.describe(`${owner}/matrix`, {
    'rdf:type': term('ethernet:EthernetSwitchingMatrix'),
    'layer:switchingCapability': LAYERS.ethernet,
    'layer:swappingCapability': translates ? LAYERS.ethernet : undefined,
  });

function describeUnderlay(graph: GraphBuilder, { ends, through }: Underlay): string[] {
  // Cables join the first port of this list to the second, the third to the fourth, and so on.
  const chain = [ends[0], ...through.flatMap(({ ports }) => ports), ends[1]];
  for (const [index, port] of chain.entries()) graph.describe(port, { 'topology:linkTo': chain[index ^ 1] });
  return through.map(({ device, layer, ports, channel }) => {
    for (const port of ports) graph.describe(port, { 'rdf:type': term('topology:Interface') });
    const [entry = '', exit = ''] = ports;
    const patched = channel === undefined ? exit : describeChannel(graph, exit, channel);
    graph.describe(entry, { [layer === LAYERS.wavelength ? 'dtn:ocgLine' : 'topology:switchedTo']: patched });
    return graph.describe(device, {
      'rdf:type': term('topology:Device'),
      'topology:hasInterface': ports,
      'topology:hasSwitchMatrix': graph.describe(`${device}/matrix`, { 'layer:switchingCapability': layer }),
    });
  });
}

function describeChannel(graph: GraphBuilder, port: string, channel: string): string {
  const id = `${port}/channel/${encodeURIComponent(channel)}`;
  graph.describe(port, { 'layer:AdaptationProperty': id });
  return graph.describe(id, { 'layer:label': graph.describe(`${id}/label`, { 'layer:label_ID': literal(channel) }) });
}
