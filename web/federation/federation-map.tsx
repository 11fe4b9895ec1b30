import type { ElementDefinition } from 'cytoscape';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Canvas } from '../graph/canvas.tsx';
import { Empty, NEARLY_FULL } from '../parts/marks.tsx';
import { domainLoad, drawnName, type Federation, pairId } from './federation.ts';
import { mapStyle } from './map-style.ts';
import { RoleLegend } from './roles.tsx';

/** What a plan or a refusal draws on the federation. */
export interface Overlay {
  readonly domains: ReadonlyMap<string, 'used' | 'blamed'>;
  readonly lines: readonly OverlayLine[];
  /** Text to show over a domain. */
  readonly flags: ReadonlyMap<string, string>;
}

export interface OverlayLine {
  readonly ends: readonly [string, string];
  readonly label: string;
  readonly kind: 'primary' | 'backup' | 'blamed';
}

interface Props {
  readonly federation: Federation;
  readonly label: string;
  /** Without one, the map shows load. */
  readonly overlay?: Overlay;
  readonly selected?: string;
  readonly onSelect?: (id: string | undefined) => void;
  /** What the legend has besides the roles. */
  readonly children?: ComponentChildren;
}

const MARGIN = { x: 56, y: 62 };

/** On a larger map than this, a route is too small to read, so only its surroundings are drawn. */
const MOST_BEHIND_A_ROUTE = 100;
const EXCERPT_SIZE = 14;

export function FederationMap({ federation: whole, overlay, children, ...rest }: Props): JSX.Element {
  const { federation, focus, elements } = useMemo(() => {
    const focus = [...(overlay?.domains.keys() ?? [])].filter((id) => whole.domain(id));
    if (!overlay || focus.length === 0) return { federation: whole, focus, elements: loaded(whole) };
    const federation = whole.domains.length > MOST_BEHIND_A_ROUTE ? whole.around(focus, EXCERPT_SIZE) : whole;
    return { federation, focus, elements: overlaid(federation, overlay) };
  }, [whole, overlay]);
  if (federation.domains.length === 0) return <Empty>No advertisements have been published yet.</Empty>;
  const { sketch } = federation;
  return (
    <Canvas {...rest} {...{ sketch, elements, focus }} style={mapStyle} margin={MARGIN} spread={2.4}>
      <RoleLegend />
      {children}
    </Canvas>
  );
}

function loaded({ domains, bundles }: Federation): ElementDefinition[] {
  const classesOf = (load: number): string => (load >= NEARLY_FULL ? 'loaded full' : load > 0 ? 'loaded' : '');
  return [
    ...domains.map((domain) => {
      const [{ id, name, role }, load] = [domain, Math.min(1, domainLoad(domain))];
      return { data: { id, label: drawnName(name), load }, classes: `domain ${role} ${classesOf(load)}` };
    }),
    ...bundles.map(({ id, ends: [source, target], load }) => ({
      data: { id, source, target, load: Math.min(1, load) },
      classes: `wire ${classesOf(load)}`,
    })),
  ];
}

/** A slice's plan may name domains that have since been withdrawn, which are left out. */
function overlaid(federation: Federation, { domains, lines, flags }: Overlay): ElementDefinition[] {
  const isKnown = (id: string): boolean => federation.domain(id) !== undefined;
  const covered = new Set(lines.map(({ ends }) => pairId(...ends)));
  return [
    ...federation.domains.map(({ id, name, role }) => ({
      data: { id, label: drawnName(name) },
      classes: `domain ${role} ${domains.has(id) ? `used magnified ${domains.get(id)}` : 'aside'}`,
    })),
    ...federation.bundles
      .filter(({ id }) => !covered.has(id))
      .map(({ id, ends: [source, target] }) => ({ data: { id, source, target }, classes: 'wire aside' })),
    ...lines
      .filter(({ ends }) => ends.every(isKnown))
      .map(({ ends: [source, target], label, kind }) => ({
        data: { id: `${kind} ${pairId(source, target)}`, source, target, label },
        classes: `route magnified ${kind}`,
      })),
    ...[...flags]
      .filter(([anchor]) => isKnown(anchor))
      .map(([anchor, label]) => ({
        data: { id: `flag ${anchor}`, anchor, label },
        classes: `flag magnified ${domains.get(anchor)}`,
      })),
  ];
}
