import type { JSX } from 'preact';
import type { DomainView } from '../api/types.ts';

const ROLES: Readonly<Record<DomainView['role'], string>> = {
  site: 'Hosts machines or storage',
  transit: 'Forwards, and keeps the tag',
  exchange: 'Translates tags',
  multipoint: 'Joins more than two ends',
};

export function RoleMark({ of: role }: { readonly of: DomainView['role'] }): JSX.Element {
  return <span class={`role ${role}`} />;
}

export function RoleLegend(): JSX.Element {
  return (
    <>
      {Object.entries(ROLES).map(([role, meaning]) => (
        <span key={role} title={meaning}>
          <RoleMark of={role as DomainView['role']} />
          {role}
        </span>
      ))}
    </>
  );
}
