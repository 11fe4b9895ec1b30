import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Canvas } from '../graph/canvas.tsx';
import { Empty } from '../parts/marks.tsx';
import type { Federation } from './federation.ts';
import { loadElements, marginFor, type Overlay, overlayElements } from './map-elements.ts';
import { mapStyle } from './map-style.ts';
import { RoleLegend } from './roles.tsx';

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

/** On a larger map than this, a route is too small to read, so only its surroundings are drawn. */
const MOST_BEHIND_A_ROUTE = 100;
const EXCERPT_SIZE = 14;

export function FederationMap({ federation: whole, overlay, children, ...rest }: Props): JSX.Element {
  const { federation, focus, elements } = useMemo(() => {
    const focus = [...(overlay?.domains.keys() ?? [])].filter((id) => whole.domain(id));
    if (!overlay || focus.length === 0) return { federation: whole, focus, elements: loadElements(whole) };
    const federation = whole.domains.length > MOST_BEHIND_A_ROUTE ? whole.around(focus, EXCERPT_SIZE) : whole;
    return { federation, focus, elements: overlayElements(federation, overlay) };
  }, [whole, overlay]);
  if (federation.domains.length === 0) return <Empty>No advertisements have been published yet.</Empty>;
  const { sketch } = federation;
  return (
    <Canvas {...rest} {...{ sketch, elements, focus }} style={mapStyle} margin={marginFor(elements)} spread={2.4}>
      <RoleLegend />
      {children}
    </Canvas>
  );
}
