import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { DomainView, HostView, PortView } from '../api/types.ts';
import { OutagesPanel } from '../outages/outages-panel.tsx';
import { select } from '../parts/address.ts';
import { Badge, Empty, Meter, Name } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { Picker } from '../parts/picker.tsx';
import { countText, percentText } from '../text/amounts.ts';
import { matches } from '../text/names.ts';
import { DomainDetails } from './domain-details.tsx';
import type { Federation } from './federation.ts';
import { FederationMap } from './federation-map.tsx';
import { domainLoad, portLoad, stockLoad } from './load.ts';
import { RoleMark } from './roles.tsx';

const MOST_FOUND = 50;
const STROKES = { planned: 'booked', busy: 'nearly full', 'busy dashed': 'maintenance', 'bad dashed': 'failed' };

interface Props {
  readonly federation: Federation;
  /** A domain, or a port or host of one. */
  readonly selected: string | undefined;
}

const selectElement = (id: string | undefined): void => select('federation', id);

export function FederationPage({ federation, selected }: Props): JSX.Element {
  const [search, setSearch] = useState('');
  const rows = useMemo(() => {
    const domains = federation.domains.filter(
      ({ name, role }) => matches(name, search) || role === search.trim().toLowerCase(),
    );
    const found = search.trim() === '' ? [] : [federation.findHosts(search), federation.findPorts(search)];
    const parts = found.flatMap((some): (PortView | HostView)[] => some.slice(0, MOST_FOUND));
    return [...domains, ...parts].map((each) => ({ id: each.id, cells: cellsOf(each, federation) }));
  }, [federation, search]);
  const domain = federation.homeOf(selected);
  const size = `${countText(federation.domains.length, 'domain')}, ${countText(federation.wireCount, 'wire')}`;

  return (
    <div class="page federation">
      <div class="column">
        <Panel title="Federation" note={size} class="map">
          <FederationMap
            federation={federation}
            label={`Map of ${size}`}
            selected={domain?.id}
            onSelect={selectElement}
          >
            {Object.entries(STROKES).map(([tone, meaning]) => (
              <span key={tone}>
                <span class={`stroke ${tone}`} />
                {meaning}
              </span>
            ))}
          </FederationMap>
        </Panel>
        <OutagesPanel federation={federation} />
      </div>
      <div class="column">
        <Panel
          title="Domains"
          class="domains"
          tools={
            <input
              type="search"
              aria-label="Find a domain, a port or a host"
              placeholder="Domain, port or host"
              onInput={({ currentTarget }) => setSearch(currentTarget.value)}
              onKeyDown={({ key }) => key === 'Enter' && selectElement(rows[0]?.id)}
            />
          }
        >
          {rows.length === 0 && search && <Empty>No domain, port or host matches.</Empty>}
          <Picker
            label="Domains"
            items={rows}
            selected={rows.some(({ id }) => id === selected) ? selected : domain?.id}
            onSelect={selectElement}
          >
            {({ cells }) => cells}
          </Picker>
        </Panel>
        {selected && domain && <DomainDetails key={domain.id} {...{ domain, federation, selected }} />}
        {selected && !domain && (
          <p class="trouble" role="alert">
            Nobody advertises {selected}. It may have been withdrawn.
          </p>
        )}
      </div>
    </div>
  );
}

function cellsOf(found: DomainView | PortView | HostView, federation: Federation): JSX.Element {
  const isDomain = 'role' in found;
  const isPort = 'wiredTo' in found;
  const load = isDomain ? domainLoad(found) : isPort ? portLoad(found) : stockLoad(found);
  const trouble = isDomain ? federation.troubleAt(found) : federation.troubleAmong([found]);
  return (
    <>
      {isDomain && <RoleMark of={found.role} />}
      <Name of={federation.nameOf(found.id)} />
      {trouble ? (
        <Badge state={trouble} />
      ) : (
        <span class="note">{isDomain ? found.role : isPort ? 'port' : 'host'}</span>
      )}
      <Meter share={load} />
      <span class="note figure">{percentText(load)}</span>
    </>
  );
}
