import type { JSX } from 'preact';
import type { HostView, PoolView } from '../api/types.ts';
import { Service } from '../outages/service.tsx';
import { Meter } from '../parts/marks.tsx';
import { useFirstWith } from '../parts/use-first.tsx';
import { countText } from '../text/amounts.ts';
import { firstOf, shortName } from '../text/names.ts';
import type { Federation } from './federation.ts';
import { stocksOf } from './load.ts';

const POOL_NAMES: Readonly<Record<PoolView['kind'], string>> = {
  vm: 'Virtual machines',
  'bare-metal': 'Whole machines',
  volume: 'Volumes',
};

interface Props {
  readonly pool: PoolView;
  readonly federation: Federation;
  readonly selected: string;
}

export function PoolRows({ pool, federation, selected }: Props): JSX.Element {
  const { id, kind, hosts = [] } = pool;
  const [shown, more] = useFirstWith(selected, hosts, 20);
  return (
    <div class="pool">
      <span title={id}>{POOL_NAMES[kind]}</span>
      <Stocks of={pool} kind={kind} />
      {hosts.length > 0 && (
        <details open={hosts.length <= 4 || hosts.some((host) => host.failed || host.id === selected)}>
          <summary class="note">{countText(hosts.length, 'host')}</summary>
          {shown.map((host) => (
            <div key={host.id} class="pool" aria-current={host.id === selected}>
              <span title={host.id}>
                {shortName(host.id)} <Service of={host} federation={federation} />
              </span>
              <Stocks of={host} kind={kind} />
            </div>
          ))}
          {more}
        </details>
      )}
    </div>
  );
}

function Stocks({
  of: holder,
  kind,
}: {
  readonly of: PoolView | HostView;
  readonly kind: PoolView['kind'];
}): JSX.Element {
  return (
    <ul class="note">
      {holder.hardwareTypes?.[0] && (
        <li title={holder.hardwareTypes.join(', ')}>{firstOf(holder.hardwareTypes.map(shortName), 4)}</li>
      )}
      {stocksOf(holder, kind).map(({ text, load }) => (
        <li key={text}>
          {text}
          <Meter share={load} />
        </li>
      ))}
    </ul>
  );
}
