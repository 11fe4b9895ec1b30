import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { select } from '../parts/address.ts';
import { Empty, Meter } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { Picker } from '../parts/picker.tsx';
import { countText, percentText } from '../text/amounts.ts';
import { matches } from '../text/names.ts';
import { DomainDetails } from './domain-details.tsx';
import { domainLoad, type Federation } from './federation.ts';
import { FederationMap } from './federation-map.tsx';
import { RoleMark } from './roles.tsx';

interface Props {
  readonly federation: Federation;
  readonly selected: string | undefined;
}

const selectDomain = (id: string | undefined): void => select('federation', id);

export function FederationPage({ federation, selected }: Props): JSX.Element {
  const [search, setSearch] = useState('');
  const rows = useMemo(
    () =>
      federation.domains
        .filter(({ name, role }) => matches(name, search) || role === search.trim().toLowerCase())
        .map((domain) => {
          const load = domainLoad(domain);
          const cells = (
            <>
              <RoleMark of={domain.role} />
              <span class="name">{domain.name}</span>
              <span class="note">{domain.role}</span>
              <Meter share={load} />
              <span class="note figure">{percentText(load)}</span>
            </>
          );
          return { id: domain.id, cells };
        }),
    [federation, search],
  );
  const domain = federation.domain(selected);
  const size = `${countText(federation.domains.length, 'domain')}, ${countText(federation.wireCount, 'wire')}`;

  return (
    <div class="page federation">
      <Panel title="Federation" note={size}>
        <FederationMap federation={federation} label={`Map of ${size}`} selected={selected} onSelect={selectDomain}>
          <span>
            <span class="stroke planned" />
            booked
          </span>
          <span>
            <span class="stroke busy" />
            nearly full
          </span>
        </FederationMap>
      </Panel>
      <div class="column">
        <Panel
          title="Domains"
          class="domains"
          tools={
            <input
              type="search"
              aria-label="Find a domain"
              placeholder="Find by name or role"
              onInput={({ currentTarget }) => setSearch(currentTarget.value)}
              onKeyDown={({ key }) => key === 'Enter' && selectDomain(rows[0]?.id)}
            />
          }
        >
          {rows.length === 0 && search && <Empty>No domain matches.</Empty>}
          <Picker label="Domains" items={rows} selected={selected} onSelect={selectDomain}>
            {({ cells }) => cells}
          </Picker>
        </Panel>
        {domain && <DomainDetails key={domain.id} domain={domain} federation={federation} />}
      </div>
    </div>
  );
}
