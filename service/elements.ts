import { ambiguityOf } from '../embedder/indexing/directory.ts';
import { opticalDevicesOf } from '../embedder/indexing/optical.ts';
import type { Substrate } from '../embedder/substrate.ts';
import { deny } from '../leasing/denial.ts';
import { localName } from '../model/names.ts';
import { RefusedError, ServiceError } from './errors.ts';

export interface Element {
  readonly kind: 'domain' | 'switch' | 'port' | 'host';
  readonly id: string;
}

type Candidate = Element | { readonly kind: 'risk'; readonly id: string };

/** The element that has this IRI. */
export function elementOf(substrate: Substrate, id: string): Element | undefined {
  if (substrate.domainOf(id)) return { kind: 'domain', id };
  if (substrate.portOf(id)) return { kind: 'port', id };
  if (substrate.hosts.of(id)) return { kind: 'host', id };
  const isDevice = opticalDevicesOf(substrate).has(id) || substrate.switches.some((device) => device.id === id);
  return isDevice ? { kind: 'switch', id } : undefined;
}

/** The IRI of the element that an operator names. What is done to it harms slices, so nothing is guessed. */
export function elementNamed(substrate: Substrate, name: string, advice = ''): string {
  return theOnly(substrate, name, candidatesFor(substrate, name), advice).id;
}

/** As `elementNamed`, but the name may also be that of a risk, which stands for all the ports that state it. */
export function elementsNamed(substrate: Substrate, name: string): string[] {
  const atRisk = substrate.ports.filter(({ advertised }) => advertised.risks?.includes(name)).map(({ id }) => id);
  const risks = atRisk.length > 0 ? [{ kind: 'risk', id: name } as const] : [];
  const { kind, id } = theOnly(substrate, name, [...candidatesFor(substrate, name), ...risks], ' Nor is it a risk.');
  return kind === 'risk' ? atRisk : [id];
}

function candidatesFor(substrate: Substrate, name: string): Element[] {
  const exact = elementOf(substrate, name);
  if (exact) return [exact];
  const named: Element[] = [
    ...substrate.directory.candidates(name),
    ...substrate.hosts.named(name).map(({ advertised: { id } }) => ({ kind: 'host', id }) as const),
  ];
  if (named.length > 0) return named;
  // Plans and refusals show ports and switches by the last part of their IRIs, so that is what people type.
  const shown = [...substrate.ports, ...substrate.switches]
    .map(({ id }) => id)
    .concat([...opticalDevicesOf(substrate).keys()]);
  return [...new Set(shown.filter((id) => localName(id) === name))].flatMap((id) => elementOf(substrate, id) ?? []);
}

function theOnly(substrate: Substrate, name: string, candidates: readonly Candidate[], advice: string): Candidate {
  const [first, second] = candidates;
  if (second) {
    const message = `"${name}" ${ambiguityOf(candidates)}`;
    throw new RefusedError(deny('invalid', { code: 'ambiguous-name', message, element: name }));
  }
  if (first) return first;
  const nearest = substrate.directory.nearest(name, ['domain', 'port']);
  const hint = nearest ? ` The nearest name is <${nearest.id}>.` : '';
  throw new ServiceError('not-found', `No domain, switch, port or host is advertised as ${name}.${advice}${hint}`);
}
