import { addressesOf } from '../../model/addresses.ts';
import type { Path, PlacedNode, RoutedLink, SliceView } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { bandwidthText } from '../text/amounts.ts';
import { shortName } from '../text/names.ts';
import { periodText } from '../text/times.ts';

export interface Difference {
  readonly kind: 'added' | 'removed' | 'changed';
  readonly name: string;
  readonly text: string;
}

/** What is said of a thing, by aspect. Two things differ where what is said of them does. */
type Aspects = Readonly<Record<string, string | undefined>>;

/** What a modification would do to a slice, in words. */
export function differencesOf(before: SliceView, after: SliceView, federation: Federation): Difference[] {
  const [old, next] = [before, after].map((slice) => describe(slice, federation)) as [Description, Description];
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((id): Difference[] => {
    const [name, was, is] = [shortName(id), old.get(id), next.get(id)];
    if (!was || !is)
      return [
        {
          kind: is ? 'added' : 'removed',
          name,
          text: Object.values(is ?? was ?? {})
            .filter(Boolean)
            .join(', '),
        },
      ];
    return Object.keys(is)
      .filter((aspect) => was[aspect] !== is[aspect])
      .map((aspect) => ({
        kind: 'changed',
        name,
        text: `${aspect}: ${was[aspect] || 'none'} → ${is[aspect] || 'none'}`,
      }));
  });
}

type Description = ReadonlyMap<string, Aspects>;

function describe({ request, term, nodes, links }: SliceView, federation: Federation): Description {
  const pathText = (path: Path): string =>
    path
      .flatMap(({ domain, in: entry, out, inside = [] }, index) => [
        ...(index === 0 && entry ? [federation.nameOf(entry.port), entry.tag] : []),
        federation.nameOf(domain) + (inside[0] ? ` (${inside.map(({ device }) => shortName(device)).join(', ')})` : ''),
        ...(out ? [out.tag] : []),
        ...(index === path.length - 1 && out ? [federation.nameOf(out.port)] : []),
      ])
      .join(' ');
  const ofNode = ({ domain, host, interfaces }: PlacedNode): Aspects => ({
    site: federation.nameOf(domain),
    host: host && shortName(host),
    links: interfaces
      .map((end) => [shortName(end.link), ...addressesOf(end).map(({ address }) => address)].join(' '))
      .join(', '),
  });
  const ofLink = (link: RoutedLink): Aspects => ({
    bandwidth: bandwidthText(link),
    route: link.paths.map(pathText).join('; '),
    backup: link.backup && pathText(link.backup),
  });
  return new Map([
    [request, { term: term && periodText(term) }],
    ...nodes.map((node) => [node.id, ofNode(node)] as const),
    ...links.map((link) => [link.id, ofLink(link)] as const),
  ]);
}
