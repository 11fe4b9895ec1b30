import { groupBy } from '../../model/collections.ts';
import { formatBandwidth } from '../../model/units.ts';
import type { Path, PlacedNode, Plan, Reason } from '../api/types.ts';
import { type Federation, pairId } from '../federation/federation.ts';
import type { Overlay, OverlayLine } from '../federation/map-elements.ts';
import { tagsText } from '../text/amounts.ts';
import { clipped, membersName } from '../text/names.ts';

export type Placement = readonly [PlacedNode, ...PlacedNode[]];

/** Each node, or the members of a group that share a site. */
export const placementsOf = ({ nodes }: Plan): Placement[] =>
  groupBy(nodes, ({ id, group, domain }) => `${group ?? id} ${domain}`);

export function placementName(members: Placement): string {
  const [{ id, group }] = members;
  return membersName(id, group, members.length);
}

const PORT_LENGTH = 20;

/** Some ports have names far too long for a map, and the table beside it gives them in full. */
const portLabel = (name: string): string => (name.length > PORT_LENGTH ? 'port' : name);

const FLAG_LENGTH = 27;

function flagText(names: readonly string[]): string {
  const whole = names.join(', ');
  if (names.length === 1 || whole.length <= FLAG_LENGTH) return clipped(whole, FLAG_LENGTH);
  return `${clipped(names[0] ?? '', FLAG_LENGTH - 4)} +${names.length - 1}`;
}

/** Routes that share a wire are drawn as one line, which lists their tags. */
export function planOverlay(plan: Plan, federation: Federation): Overlay {
  const domains = new Map<string, 'used'>();
  const lines = new Map<string, Omit<OverlayLine, 'label'> & { tags: Set<number> }>();
  const names = new Map<string, Set<string>>();
  const flag = (domain: string, name: string): void => {
    domains.set(domain, 'used');
    names.set(domain, (names.get(domain) ?? new Set<string>()).add(name));
  };
  const trace = (path: Path, kind: OverlayLine['kind']): void => {
    for (const [index, { domain, in: entry, out }] of path.entries()) {
      domains.set(domain, 'used');
      const next = path[index + 1]?.domain;
      for (const end of [index === 0 && entry, !next && out])
        if (end) flag(domain, `${portLabel(federation.nameOf(end.port))} · ${end.tag}`);
      if (!next || !out || next === domain) continue;
      const key = `${kind} ${pairId(domain, next)}`;
      lines.set(key, { ends: [domain, next], kind, tags: (lines.get(key)?.tags ?? new Set<number>()).add(out.tag) });
    }
  };

  for (const members of placementsOf(plan)) flag(members[0].domain, placementName(members));
  for (const { paths, backup } of plan.links) {
    for (const path of paths) trace(path, 'primary');
    if (backup) trace(backup, 'backup');
  }
  return {
    domains,
    lines: [...lines.values()].map(({ tags, ...line }) => ({
      ...line,
      label: tags.size > 2 ? `${tags.size} tags` : [...tags].join(', '),
    })),
    flags: new Map([...names].map(([domain, all]) => [domain, flagText([...all])])),
  };
}

/** Lights up the domains and wires that a refusal blames. */
export function refusalOverlay(reasons: readonly Reason[], federation: Federation): Overlay {
  const domains = new Map<string, 'used' | 'blamed'>();
  const lines = new Map<string, OverlayLine>();
  const flags = new Map<string, string>();
  for (const reason of reasons) {
    const domain = federation.domain(reason.domain)?.id;
    if (domain === undefined) continue;
    domains.set(domain, 'blamed');
    const [label, peer] = [clipped(shortfallOf(reason), 36), federation.peerOf(reason.port)];
    if (peer === undefined) {
      flags.set(domain, label);
      continue;
    }
    if (!domains.has(peer)) domains.set(peer, 'used');
    lines.set(pairId(domain, peer), { ends: [domain, peer], kind: 'blamed', label });
  }
  return { domains, lines: [...lines.values()], flags };
}

function shortfallOf({ code, needed, free }: Reason): string {
  if (code === 'insufficient-bandwidth' && typeof free === 'number') return `only ${formatBandwidth(free)} free`;
  if (typeof free === 'string') return `free tags: ${tagsText(free) || 'none'}`;
  return needed === undefined || free === undefined ? code : `needs ${needed}, has ${free}`;
}
