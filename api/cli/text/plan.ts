import { styleText } from 'node:util';
import { counted } from '../../../embedder/refusal/wording.ts';
import { addressesOf } from '../../../model/addresses.ts';
import { groupBy } from '../../../model/collections.ts';
import { componentName } from '../../../model/hardware.ts';
import type { Path, PlacedNode, Plan, RoutedLink } from '../../../model/plan.ts';
import { formatBandwidth } from '../../../model/units.ts';
import { hostName, portLabel } from '../../../model/urn.ts';
import { printable } from '../io.ts';
import { channelRows, facetRows } from './application.ts';
import { headlineText, paragraphs, shortName, table } from './layout.ts';
import { warningLines } from './reasons.ts';
import { type DomainNamer, tagText, workflowLines } from './workflow.ts';

/** A plan for people: where the nodes go, each route on one line with its tags, then the workflow in stages. */
export function planText(plan: Plan, nameOf: DomainNamer, file?: string): string {
  const { nodes, links } = plan;
  const hops = links.flatMap(({ paths }) => paths.flat());
  const domains = new Set([...nodes, ...hops].map(({ domain }) => domain));
  const headline = `Embedded ${counted(nodes.length, 'node')} and ${counted(links.length, 'link')} in ${counted(domains.size, 'domain')}.`;
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [styleText('bold', title), ...table(rows)] : [];
  const sites = groupBy(nodes, ({ id, group, domain, host }) => `${group ?? id} ${domain} ${host}`);
  const nodeRows = sites.map((members) => nodeRow(members, nameOf));
  const routeRows = links.flatMap((link) => linkRows(link, nameOf));
  return paragraphs([
    [headlineText(headline, 'green')],
    section('Nodes', nodeRows),
    section('Links', routeRows),
    section('Channels', channelRows(plan)),
    section('Facets', facetRows(plan)),
    workflowLines(plan, nameOf),
    warningLines(plan.warnings, file),
  ]);
}

/** One node, or the members of a group that share a site and a host. */
function nodeRow(members: readonly [PlacedNode, ...PlacedNode[]], nameOf: DomainNamer): string[] {
  const [{ id, group, kind, domain, host, charge, components = [], interfaces }] = members;
  const size = [
    charge.cores && counted(charge.cores, 'core'),
    charge.memory && `${Math.round(charge.memory)} MB memory`,
    charge.disk && `${Number(charge.disk.toFixed(3))} GB disk`,
    ...components.map((one) => printable(`${one.count} × ${componentName(one)}`)),
  ];
  const lasts = (members.at(-1)?.interfaces ?? []).flatMap(addressesOf);
  const addresses = interfaces.flatMap(addressesOf).map(({ address }, i) => {
    const last = lasts[i]?.address;
    return last === address ? address : `${address} … ${last}`;
  });
  return [
    group && members.length > 1 ? `${shortName(group)} ×${members.length}` : shortName(id),
    kind,
    `at ${nameOf(domain)}${host === undefined ? '' : `, on ${printable(hostName(host))}`}`,
    styleText('dim', size.filter(Boolean).join(', ')),
    addresses.join(', '),
  ];
}

function linkRows(
  { id, bandwidth, sends, metric, latency, paths, tag, prebuilt, backup }: RoutedLink,
  nameOf: DomainNamer,
): string[][] {
  const inside = tag === undefined ? '' : `, on ${prebuilt ? 'pre-built ' : ''}tag ${tagText(tag)}`;
  const routes = paths.map((path) => routeText(path, nameOf) + inside);
  const figures = [metric !== undefined && `metric ${metric}`, latency !== undefined && `${latency} ms`].filter(
    Boolean,
  );
  if (figures.length > 0) routes[routes.length - 1] += `  ${styleText('dim', `(${figures.join(', ')})`)}`;
  if (backup) routes.push(`${routeText(backup, nameOf)}  ${styleText('dim', '(backup)')}`);
  const rateText = (bits: number): string => (bits > 0 ? formatBandwidth(bits) : 'best effort');
  const rate = sends ? `${rateText(sends[0])} →, ${rateText(sends[1])} ←` : rateText(bandwidth);
  return routes.map((route, i) => (i === 0 ? [shortName(id), rate, route] : ['', '', route]));
}

/** `east ─10─ metro ─853─ west`; a stitch port at an end is in brackets, and a domain's switches in parentheses. */
function routeText(path: Path, nameOf: DomainNamer): string {
  const wire = (tag: number): string => ` ─${tagText(tag)}─ `;
  const [entry, exit] = [path[0]?.in, path.at(-1)?.out];
  const hops = path.map(({ domain, out, inside = [] }) => {
    const switches = inside.map(
      ({ device, out }, i) => shortName(device) + (out && inside[i + 1] ? wire(out.tag) : ''),
    );
    return nameOf(domain) + (switches[0] ? ` (${switches.join('')})` : '') + (out ? wire(out.tag) : '');
  });
  if (path.length === 1 && !entry && !exit) return `inside ${hops[0]}`;
  return (
    (entry ? `[${printable(portLabel(entry.port))}]${wire(entry.tag)}` : '') +
    hops.join('') +
    (exit ? `[${printable(portLabel(exit.port))}]` : '')
  );
}
