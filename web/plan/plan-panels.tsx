import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { addressesOf } from '../../model/addresses.ts';
import type { Path, RoutedLink } from '../api/types.ts';
import type { Federation } from '../federation/federation.ts';
import { FederationMap } from '../federation/federation-map.tsx';
import { RoleMark } from '../federation/roles.tsx';
import { addressOf } from '../parts/address.ts';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { bandwidthText, countText, figuresText, numberText } from '../text/amounts.ts';
import { firstOf, inWords, shortName } from '../text/names.ts';
import { type PlanProps, WorkflowPanel } from '../workflow/workflow-panel.tsx';
import { type Placement, placementName, placementsOf, planOverlay } from './overlays.ts';

/** The routes on the federation, with the workflow beside them. */
export function PlanGraphs({ plan, federation, progress }: PlanProps): JSX.Element {
  const overlay = useMemo(() => planOverlay(plan, federation), [plan, federation]);
  return (
    <div class="graphs">
      <Panel title="Route" note={`${overlay.domains.size} of ${countText(federation.domains.length, 'domain')}`}>
        <FederationMap label="Map of the route" {...{ federation, overlay }} />
      </Panel>
      <WorkflowPanel {...{ plan, federation, progress }} />
    </div>
  );
}

/** All that the map shows, as text. */
export function PlanTable({ plan, federation }: PlanProps): JSX.Element {
  const [links, moreLinks] = useFirst(plan.links, 50);
  const [placements, moreNodes] = useFirst(
    useMemo(() => placementsOf(plan), [plan]),
    50,
  );
  return (
    <Panel title="Links and nodes" class="plan-table">
      <table>
        <tbody>
          {links.map((link) => (
            <LinkRow key={link.id} {...{ link, federation }} />
          ))}
          {placements.map((members) => (
            <NodeRow key={members[0].id} {...{ members, federation }} />
          ))}
        </tbody>
      </table>
      {moreLinks}
      {moreNodes}
    </Panel>
  );
}

function LinkRow({ link, federation }: { readonly link: RoutedLink; readonly federation: Federation }): JSX.Element {
  const { id, paths, tag, prebuilt, backup } = link;
  const facts = [
    ...(paths.length > 1 && !prebuilt ? [`a tree of ${paths.length} branches`] : []),
    ...figuresText(link),
  ];
  return (
    <tr>
      <th scope="row" title={id}>
        {shortName(id)}
      </th>
      <td class="note">{bandwidthText(link)}</td>
      <td>
        {paths.map((path, index) => (
          <p class="path" key={index}>
            <Hops {...{ path, federation }} />
            {tag !== undefined && (
              <>
                <span class="note"> on {prebuilt && 'pre-built '}tag </span>
                <span class="tag">{tag}</span>
              </>
            )}
          </p>
        ))}
        {backup && (
          <p class="path backup">
            <Hops path={backup} federation={federation} />
            <span class="note"> backup</span>
          </p>
        )}
        {facts.length > 0 && <p class="path note">{facts.join(' · ')}</p>}
      </td>
    </tr>
  );
}

function Hops({ path, federation }: { readonly path: Path; readonly federation: Federation }): JSX.Element {
  const wire = (tag: number): JSX.Element => (
    <span class="wire">
      {' '}
      <span class="tag">{tag}</span>{' '}
    </span>
  );
  const [entry, exit] = [path[0]?.in, path.at(-1)?.out];
  return (
    <>
      {entry && [<code key="port">{federation.nameOf(entry.port)}</code>, wire(entry.tag)]}
      {path.map(({ domain, out, inside }) => [
        <DomainLink key={domain} id={domain} federation={federation} />,
        inside && (
          <span key="inside" class="switches">
            {' '}
            {inside.map(({ device, out }, index) => [shortName(device), out && inside[index + 1] && wire(out.tag)])}
          </span>
        ),
        out && wire(out.tag),
      ])}
      {exit && <code>{federation.nameOf(exit.port)}</code>}
    </>
  );
}

function DomainLink({ id, federation }: { readonly id: string; readonly federation: Federation }): JSX.Element {
  return (
    <a class="domain" href={addressOf('federation', id)}>
      <RoleMark of={federation.domain(id)?.role ?? 'transit'} />
      {federation.nameOf(id)}
    </a>
  );
}

function NodeRow({ members, federation }: { members: Placement; federation: Federation }): JSX.Element {
  const [{ id, group, kind, domain, charge, interfaces, components = [] }] = members;
  const hosts = [...new Set(members.flatMap(({ host }) => host ?? []))];
  const facts = [
    hosts.length > 0 && `on ${firstOf(hosts.map(shortName), 3)}`,
    charge.cores && countText(charge.cores, 'core'),
    charge.memory && `${numberText(charge.memory / 1000)} GB memory`,
    charge.disk && `${numberText(charge.disk)} GB disk`,
    ...components.map(({ kind, model, count }) => `${count} ${kind}${model ? ` (${model})` : ''}`),
    ...interfaces.flatMap(addressesOf).map(({ address }) => (members.length > 1 ? `from ${address}` : address)),
  ];
  return (
    <tr>
      <th scope="row" title={group ?? id}>
        {placementName(members)}
      </th>
      <td class="note">{kind === 'vm' ? 'VM' : inWords(kind)}</td>
      <td>
        <p class="path">
          <DomainLink id={domain} federation={federation} />
          <span class="note facts"> {facts.filter(Boolean).join(' · ')}</span>
        </p>
      </td>
    </tr>
  );
}
