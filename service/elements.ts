import { ambiguityOf } from '../embedder/directory.ts';
import type { Substrate } from '../embedder/substrate.ts';
import { deny } from '../leasing/denial.ts';
import { RefusedError, ServiceError } from './errors.ts';

/** The IRI of the domain or port that an operator names. What is done to it harms slices, so nothing is guessed. */
export function elementNamed(substrate: Substrate, name: string, advice = ''): string {
  if (substrate.domainOf(name) ?? substrate.portOf(name)) return name;
  const candidates = substrate.directory.candidates(name);
  const [first, second] = candidates;
  if (second) {
    const message = `"${name}" ${ambiguityOf(candidates)}`;
    throw new RefusedError(deny('invalid', { code: 'ambiguous-name', message, element: name }));
  }
  if (first) return first.id;
  const nearest = substrate.directory.nearest(name, ['domain', 'port']);
  const hint = nearest ? ` The nearest name is <${nearest.id}>.` : '';
  throw new ServiceError('not-found', `No domain or port is advertised as ${name}.${hint}${advice}`);
}
