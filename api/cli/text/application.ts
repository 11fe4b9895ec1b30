import { styleText } from 'node:util';
import type { Plan } from '../../../model/plan.ts';
import type { Step } from '../../../model/workflow.ts';
import { printable } from '../io.ts';
import { shortName } from './layout.ts';

const MOST_BUNDLES = 6;

/** `web/0-3 → db/0`, for the first few bundles of each channel. */
export function channelRows({ nodes, channels = [] }: Plan): string[][] {
  const groups = new Set(channels.length > 0 ? nodes.map(({ group }) => group) : []);
  const end = (node: string, members: string): string => shortName(node) + (groups.has(node) ? `/${members}` : '');
  return channels.flatMap(({ id, instance, from, to, wires, addresses }) => {
    const rows = wires
      .slice(0, MOST_BUNDLES)
      .map(({ sources, targets }) => [
        `${end(from, sources)} → ${end(to, targets)}`,
        printable(addresses[targets] ?? ''),
      ]);
    if (wires.length > MOST_BUNDLES) rows.push([styleText('dim', `and ${wires.length - MOST_BUNDLES} more bundles`)]);
    if (wires.length === 0) rows.push(['no wires']);
    const name = shortName(id) + (instance ? ` of ${shortName(instance)}` : '');
    return rows.map((row, index) => [index === 0 ? name : '', ...row]);
  });
}

export function facetRows({ facets = [] }: Plan): string[][] {
  return facets.map(({ id, bindings, nodes }) => [
    shortName(id),
    bindings.map(({ port, node }) => `${shortName(port)} on ${shortName(node)}`).join(', '),
    nodes.length > 0 ? `brings ${nodes.map(shortName).join(', ')}` : '',
  ]);
}

/** What a step of an application does. */
export function workText({ binding, package: archive, process, quorum, after }: Step): string {
  if (binding) return `binds ${shortName(binding.port)} for ${shortName(binding.instance)}`;
  if (archive) return `${archive.unpack ? 'unpacks' : 'gets'} ${printable(archive.file)}`;
  if (process) return `runs ${printable(process.command[0] ?? '')}`;
  return quorum === undefined ? 'waits' : `waits for ${quorum} of ${after.length}`;
}
