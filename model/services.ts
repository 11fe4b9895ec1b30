import type { Port } from './domain.ts';

/** The service of a port that can be joined to nothing. */
export const NO_SERVICE = 'urn:selvedge:vocab#NoService';

const UNSTATED = [''];

/** The service of the ports that state none is the empty text. */
export const servicesOf = ({ services = UNSTATED }: Port): string[] =>
  services.filter((service) => service !== NO_SERVICE);

/** A switch joins two of its ports only if a switching service has both. Ports that state none are in one together. */
export function canJoin({ services: one = UNSTATED }: Port, { services: other = UNSTATED }: Port): boolean {
  return one.some((service) => service !== NO_SERVICE && other.includes(service));
}
