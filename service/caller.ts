import { ServiceError } from './errors.ts';

export const ROLES = ['user', 'provider', 'operator'] as const;
export type Role = (typeof ROLES)[number];

/** Who is asking. Slices and advertisements are owned by `name`. */
export interface Caller {
  readonly name: string;
  readonly role: Role;
}

/** The caller of a server that has no tokens, and of the command line. */
export const LOCAL_OPERATOR: Caller = { name: 'local', role: 'operator' };

/** The caller of a public route, who owns nothing. */
export const ANONYMOUS: Caller = { name: '', role: 'user' };

/** An operator may do what any role may. */
export function requireRole(caller: Caller, role: Role): void {
  if (caller.role === role || caller.role === 'operator') return;
  throw new ServiceError('forbidden', `This needs the ${role} role, and ${caller.name} has the ${caller.role} role.`);
}

export function maySeeSlice(caller: Caller, owner: string): boolean {
  return caller.role === 'operator' || (caller.role === 'user' && caller.name === owner);
}

/** Leaves out `*`, which stands for everyone in quotas, and the brackets of the owner of `--ads` files. */
export const OWNER_NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.@+:/=,|-]{0,199}$/u;
export const OWNER_NAME_RULE = 'must be letters, digits, spaces and _.@+:/=,|- only';
