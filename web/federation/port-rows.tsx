import type { JSX } from 'preact';
import { formatBandwidth } from '../../model/units.ts';
import type { DomainView, PortView } from '../api/types.ts';
import { Service } from '../outages/service.tsx';
import { addressOf } from '../parts/address.ts';
import { Copyable } from '../parts/copy.tsx';
import { Meter } from '../parts/marks.tsx';
import { useFirstWith } from '../parts/use-first.tsx';
import { figuresText, tagsText } from '../text/amounts.ts';
import { shortName } from '../text/names.ts';
import type { Federation } from './federation.ts';
import { bandwidthLoad, tagLoad } from './load.ts';

const PAGE = 100;

interface Props {
  readonly domain: DomainView;
  readonly federation: Federation;
  readonly selected: string;
}

export function PortRows({ domain: { ports }, federation, selected }: Props): JSX.Element {
  const [shown, more] = useFirstWith(selected, ports, PAGE);
  return (
    <>
      <ul aria-label="Ports">
        {shown.map((port) => (
          <PortRow key={port.id} isSelected={port.id === selected} {...{ port, federation }} />
        ))}
      </ul>
      {more}
    </>
  );
}

interface RowProps {
  readonly port: PortView;
  readonly federation: Federation;
  readonly isSelected: boolean;
}

function PortRow({ port, federation, isSelected }: RowProps): JSX.Element {
  const { id, name, device, wiredTo, linkTo, fixedTag, untagged, risks } = port;
  const facts = [
    device && `on ${shortName(device)}`,
    untagged && 'untagged',
    ...figuresText(port),
    risks && `risks: ${risks.map(shortName).join(', ')}`,
  ].filter(Boolean);
  return (
    <li class="port" aria-current={isSelected}>
      <span class="wide">
        <Copyable text={name} title={id} /> <Service of={port} federation={federation} />
      </span>
      <span class="note">
        {wiredTo.map((far) => (
          <a key={far} href={addressOf('federation', far)}>
            to {farEndName(port, far, federation)}{' '}
          </a>
        ))}
        {wiredTo.length === 0 && (linkTo.length > 0 ? 'not wired' : 'edge port')}
      </span>
      <span class="note figure">
        {freeBandwidthText(port)}
        <Meter share={bandwidthLoad(port)} />
      </span>
      <span class="note wide figure">
        {fixedTag === undefined ? freeTagsText(port) : `always on tag ${fixedTag}`}
        {fixedTag === undefined && <Meter share={tagLoad(port)} />}
      </span>
      {facts.length > 0 && <span class="note wide">{facts.join(' · ')}</span>}
    </li>
  );
}

function farEndName(port: PortView, far: string, federation: Federation): string {
  const home = federation.homeOf(far);
  return home === federation.homeOf(port.id) ? shortName(federation.port(far)?.device ?? far) : (home?.name ?? far);
}

export function freeBandwidthText({ bandwidth, booked }: PortView): string {
  if (bandwidth === undefined) return 'no limit';
  if (booked.bandwidth === 0) return `all ${formatBandwidth(bandwidth)} free`;
  return `${formatBandwidth(Math.max(0, bandwidth - booked.bandwidth))} of ${formatBandwidth(bandwidth)} free`;
}

function freeTagsText({ free }: PortView): string {
  if (free.circuits === 0) return 'no tag is free';
  return free.tags === '1-4094' ? 'any tag is free' : `free tags: ${tagsText(free.tags)}`;
}
