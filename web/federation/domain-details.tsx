import type { JSX } from 'preact';
import type { DomainView, PoolView, PortView } from '../api/types.ts';
import { addressOf, select } from '../parts/address.ts';
import { Meter } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { numberText, percentText, rateText, tagsText } from '../text/amounts.ts';
import { shortName } from '../text/names.ts';
import { type Federation, type Measure, measuresOf, poolLoad, portLoad } from './federation.ts';

const POOL_NAMES: Readonly<Record<PoolView['kind'], string>> = {
  vm: 'Virtual machines',
  'bare-metal': 'Whole machines',
  volume: 'Volumes',
};

const MEASURES: Readonly<Record<Measure, [unit: string, per: number]>> = {
  units: ['', 1],
  cores: [' cores', 1],
  memory: [' GB memory', 1000],
  disk: [' GB disk', 1],
};

interface Props {
  readonly domain: DomainView;
  readonly federation: Federation;
}

export function DomainDetails({ domain, federation }: Props): JSX.Element {
  const [ports, more] = useFirst(domain.ports, 100);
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
  const close = (
    <button type="button" class="plain" aria-label="Close the details" onClick={() => select('federation')}>
      ✕
    </button>
  );

  return (
    <Panel title={domain.name} note={domain.role} class="details" tools={close}>
      <div class="scroll padded">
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
          <PoolRows key={pool.id} pool={pool} />
        ))}
        {ports.length > 0 && <h3>Ports</h3>}
        <ul>
          {ports.map((port) => (
            <PortRow key={port.id} port={port} federation={federation} />
          ))}
        </ul>
        {more}
      </div>
    </Panel>
  );
}

function PoolRows({ pool }: { readonly pool: PoolView }): JSX.Element {
  return (
    <div class="pool">
      <span title={pool.id}>{POOL_NAMES[pool.kind]}</span>
      <ul>
        {measuresOf(pool).map((measure) => {
          const [unit, per] = MEASURES[measure];
          const [booked, capacity] = [pool.booked, pool.capacity].map((of) => numberText((of[measure] ?? 0) / per));
          return (
            <li key={measure} class="note">
              {`${booked} of ${capacity}${unit}`}
              <Meter share={poolLoad(pool, measure)} />
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function PortRow({ port, federation }: { readonly port: PortView; readonly federation: Federation }): JSX.Element {
  const { id, bandwidth, tags, booked, linkTo } = port;
  const peer = federation.peerOf(id);
  const rate = bandwidth === undefined ? 'no limit' : `${percentText(portLoad(port))} of ${rateText(bandwidth)}`;
  return (
    <li class="port">
      <span class="wide" title={id}>
        {shortName(id)}
      </span>
      <span class="note name">
        {peer && <a href={addressOf('federation', peer)}>to {federation.nameOf(peer)}</a>}
        {!peer && (linkTo.length > 0 ? 'not wired' : 'edge port')}
      </span>
      <span class="note">
        {rate}
        <Meter share={portLoad(port)} />
      </span>
      <span class="note wide">
        {tags === undefined ? 'any tag' : `tags ${tagsText(tags) || 'none'}`}
        {booked.tags && ` · ${tagsText(booked.tags)} in use`}
      </span>
    </li>
  );
}
