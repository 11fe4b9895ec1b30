import type { ElementDefinition } from 'cytoscape';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { DomainView } from '../api/types.ts';
import { Canvas } from '../graph/canvas.tsx';
import { Service } from '../outages/service.tsx';
import { shortName } from '../text/names.ts';
import { type Bundle, drawnName, type Federation, pairId, sketchOf } from './federation.ts';
import { marginFor, wireElement } from './map-elements.ts';
import { mapStyle } from './map-style.ts';

interface Props {
  readonly domain: DomainView;
  readonly federation: Federation;
}

/** A domain's switches and the wires between them. */
export function Switches({ domain, federation }: Props): JSX.Element {
  const { switches = [], underlays = [] } = domain;
  const { sketch, elements } = useMemo(() => {
    const bundles = innerBundles(domain, federation);
    const boxes = switches.map((each): ElementDefinition => {
      const { id, translates } = each;
      const title = shortName(id);
      return {
        data: { id, title, label: drawnName(title) },
        classes: `domain magnified ${translates ? 'exchange' : 'transit'} ${federation.troubleAmong([each]) ?? ''}`,
      };
    });
    const named = switches.map(({ id }) => ({ id, name: shortName(id) }));
    return {
      sketch: sketchOf(named, bundles),
      elements: [...boxes, ...bundles.map((bundle) => wireElement(bundle, federation))],
    };
  }, [domain, federation]);
  const switchOf = (port: string): string => shortName(federation.port(port)?.device ?? port);
  return (
    <>
      <h3>Switches</h3>
      <div class="inside">
        <Canvas
          label={`Switches of ${domain.name}`}
          style={mapStyle}
          focus={[]}
          margin={{ ...marginFor(elements), y: 34 }}
          spread={2}
          {...{ sketch, elements }}
        />
      </div>
      <ul>
        {switches.map((each) => (
          <li key={each.id} class="port">
            <span title={each.id}>
              {shortName(each.id)} <Service of={each} federation={federation} />
            </span>
            <span class="note">{each.translates ? 'translates tags' : 'keeps tags'}</span>
          </li>
        ))}
        {underlays.map(({ ends, devices }) => (
          <li key={ends[0]} class="port">
            <span class="wide">{ends.map(switchOf).join(' – ')}</span>
            <span class="note wide">over {devices.map(shortName).join(', ')}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

function innerBundles(domain: DomainView, federation: Federation): Bundle[] {
  const wires = domain.ports.flatMap((port) =>
    port.wiredTo
      .filter((far) => federation.homeOf(far) === domain)
      .map((far) => ({ port, ends: [port.device ?? '', federation.port(far)?.device ?? ''] as const })),
  );
  return [...Map.groupBy(wires, ({ ends }) => pairId(...ends))].flatMap(([id, [first, ...others]]) =>
    first ? { id, ends: first.ends, ports: [first, ...others].map(({ port }) => port) } : [],
  );
}
