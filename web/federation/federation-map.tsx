import type { ElementDefinition } from 'cytoscape';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Canvas } from '../graph/canvas.tsx';
import { Empty, NEARLY_FULL } from '../parts/marks.tsx';
import { domainLoad, drawnName, type Federation, pairId } from './federation.ts';
import { mapStyle } from './map-style.ts';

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
  readonly focus?: readonly string[];
  readonly selected?: string;
  readonly onSelect?: (id: string | undefined) => void;
  readonly children?: ComponentChildren;
}

const MARGIN = { x: 60, y: 60 };

export function FederationMap({ federation, overlay, focus = [], ...rest }: Props): JSX.Element {
  const elements = useMemo(
    () => (overlay?.domains.size ? overlaid(federation, overlay) : loaded(federation)),
    [federation, overlay],
  );
  if (federation.domains.length === 0) return <Empty>No advertisements have been published yet.</Empty>;
  const { sketch } = federation;
  return <Canvas {...rest} {...{ sketch, elements, focus }} style={mapStyle} margin={MARGIN} spread={2.4} />;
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
