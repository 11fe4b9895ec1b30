import type { NodeKind } from '../../model/domain.ts';

const SUFFIXES = { vm: 'vm', 'bare-metal': 'baremetalce', volume: 'lun', circuit: 'vlan' } as const;

/** A manifest names a domain together with the kind of resource that it gives. */
export function typedDomain(domain: string, kind: NodeKind | 'circuit'): string {
  return `${domain}/${SUFFIXES[kind]}`;
}

export function untypedDomain(typed: string): string {
  return typed.replace(/\/(vm|baremetalce|lun|vlan)$/, '');
}
