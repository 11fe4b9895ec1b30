import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { DomainView } from '../api/types.ts';
import { Service } from '../outages/service.tsx';
import { select } from '../parts/address.ts';
import { Panel } from '../parts/panel.tsx';
import { tagsText } from '../text/amounts.ts';
import type { Federation } from './federation.ts';
import { PoolRows } from './pool-rows.tsx';
import { PortRows } from './port-rows.tsx';
import { Switches } from './switches.tsx';

interface Props {
  readonly domain: DomainView;
  readonly federation: Federation;
  /** The domain, or the port or host of it that was asked for. */
  readonly selected: string;
}

export function DomainDetails({ domain, federation, selected }: Props): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }), [selected]);
  const traits = [
    domain.translates ? 'translates tags' : 'keeps tags',
    domain.producesLabels && 'produces tags',
    !domain.acceptsLabels && "takes nobody else's tag",
    domain.multipoint && 'joins many ends',
  ];
  const facts = {
    Does: traits.filter(Boolean).join(', '),
    'Own tags': tagsText(domain.localTags),
    'Shared tags': tagsText(domain.sharedTags),
    'Tags in use': tagsText(domain.booked.tags),
    'Stated in': domain.advertisements.join(', '),
  };
  const tools = (
    <>
      <Service of={domain} federation={federation} />
      <button type="button" class="plain" aria-label="Close the details" onClick={() => select('federation')}>
        ✕
      </button>
    </>
  );

  return (
    <Panel title={domain.name} note={domain.role} class="details" tools={tools}>
      <div class="scroll padded" ref={body}>
        <p class="note iri">{domain.id}</p>
        <dl>
          {Object.entries(facts).map(
            ([term, value]) =>
              value && (
                <div key={term} class="fact">
                  <dt>{term}</dt>
                  <dd>{value}</dd>
                </div>
              ),
          )}
        </dl>
        {domain.pools.length > 0 && <h3>Pools</h3>}
        {domain.pools.map((pool) => (
          <PoolRows key={pool.id} {...{ pool, federation, selected }} />
        ))}
        {domain.switches && <Switches {...{ domain, federation }} />}
        {domain.ports.length > 0 && <h3>Ports</h3>}
        <PortRows {...{ domain, federation, selected }} />
      </div>
    </Panel>
  );
}
