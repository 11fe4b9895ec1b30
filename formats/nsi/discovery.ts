import { formatSeconds } from '../../model/units.ts';
import { xmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import { DISCOVERY, PROVIDER_VERSION, TOPOLOGY_TYPE } from './namespaces.ts';
import { field, group } from './write-messages.ts';

export interface Agent {
  readonly id: string;
  readonly software: string;
  readonly startedAt: number;
  /** When the networks last changed. */
  readonly changedAt: number;
  readonly networks: readonly string[];
  readonly connectionUrl: string;
  readonly topologyUrl: string;
}

/** The document by which other agents find this one. */
export function writeDiscovery(agent: Agent): string {
  const offer = (type: string, url: string): ReturnType<typeof group> =>
    group('interface', field('type', type), field('href', url));
  const root = xmlElement(DISCOVERY, 'nsa', { id: agent.id, version: formatSeconds(agent.changedAt) }, [
    field('softwareVersion', agent.software),
    field('startTime', formatSeconds(agent.startedAt)),
    ...agent.networks.map((id) => field('networkId', id)),
    offer(PROVIDER_VERSION, agent.connectionUrl),
    offer(TOPOLOGY_TYPE, agent.topologyUrl),
    xmlElement('', 'feature', { type: 'vnd.ogf.nsi.cs.v2.role.uPA' }),
  ]);
  return writeXml(root, { prefixes: { nsa: DISCOVERY } });
}
