import type { Application, ChannelEnd } from '../../model/application.ts';
import type { RequestNode } from '../../model/request.ts';
import { dependencyCycles } from '../requests/dependency-cycles.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

/** Sources times targets, over all channels and facet ports. Rewiring keeps a byte for each pair. */
const MAX_PAIRS = 25_000_000;
const MAX_STEPS = 200_000;

/** What is wrong with an application's sizes and its order. */
export function checkApplication(application: Application, nodes: readonly RequestNode[]): Finding[] {
  const sizes = new Map(nodes.map(({ id, group }) => [id, group?.members.length ?? 1]));
  const sizeOf = (...ids: readonly string[]): number => ids.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
  const unreachable = application.barriers.flatMap(({ id, on, quorum = 0 }) => {
    const free = sizeOf(...on);
    const message = `${shown(id)} waits for ${quorum} machines, but only ${free} can arrive.`;
    return quorum > free && free > 0 ? { ...violation('barrier-unreachable', id, message), needed: quorum, free } : [];
  });
  return [...unreachable, ...excesses(application, sizeOf), ...cycles(application, nodes)];
}

function excesses(application: Application, sizeOf: (...nodes: readonly string[]) => number): Finding[] {
  const { channels, facetPorts, instances, software, processes, barriers } = application;
  const widthOf = ({ node, facetPart }: ChannelEnd, members: Application['instances'][number]['members']): number =>
    facetPart === undefined ? sizeOf(node) : (members[facetPart]?.length ?? 1);
  const pairs = [
    ...channels.map(({ id, from, to }) => {
      const scopes = (from.facetPart ?? to.facetPart) ? instances : [{ members: {} }];
      return [id, scopes.reduce((sum, { members }) => sum + widthOf(from, members) * widthOf(to, members), 0)] as const;
    }),
    ...facetPorts.map(({ id, node }) => [id, instances.length * sizeOf(node)] as const),
  ];
  const steps = [
    ...[...software, ...processes, ...barriers].map(({ id, on }) => [id, sizeOf(...on)] as const),
    ...instances.map(({ id, ports }) => [id, ports.length + channels.length] as const),
  ];
  const past = (limit: number, what: string, amounts: readonly (readonly [string, number])[]): Finding[] => {
    let total = 0;
    for (const [id, amount] of amounts) {
      total += amount;
      const message = `With ${shown(id)}, the application has more than ${limit} ${what}.`;
      if (total > limit) return [violation('application-too-large', id, message)];
    }
    return [];
  };
  return [...past(MAX_PAIRS, 'pairs of source and target', pairs), ...past(MAX_STEPS, 'steps', steps)];
}

function cycles({ channels, facetPorts, processes, barriers }: Application, nodes: readonly RequestNode[]): Finding[] {
  const waits = new Map<string, string[]>([
    ...nodes.map(({ id, dependsOn }): [string, string[]] => [id, [...dependsOn]]),
    ...facetPorts.map(({ id, node }): [string, string[]] => [id, [node]]),
  ]);
  for (const { from, to, ordered } of channels)
    if (ordered) waits.get(from.facetPart ?? from.node)?.push(to.facetPart ?? to.node);
  // A cycle of the nodes' own is reported already.
  const ofChannels = dependencyCycles(nodes).length > 0 ? [] : [...waits].map(([id, dependsOn]) => ({ id, dependsOn }));
  return [
    ...dependencyCycles(ofChannels).map((found) => ({
      ...found,
      message: `${found.message} Give one of the channels sv:ordered false.`,
    })),
    ...dependencyCycles([...processes, ...barriers].map(({ id, after }) => ({ id, dependsOn: after }))),
  ];
}
