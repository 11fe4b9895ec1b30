import type { Domain, Host, Port } from './domain.ts';
import { localName, ORCA } from './names.ts';

const IDN = 'urn:publicid:IDN+';
const EXOGENI = 'exogeni.net:';

export interface Urn {
  readonly authority: string;
  readonly type: string;
  readonly name: string;
}

export function parseUrn(text: string): Urn | undefined {
  const [, authority, type, name] = /^urn:publicid:IDN\+([^+]+)\+([^+]+)\+(.*)$/i.exec(text.trim()) ?? [];
  return authority && type && name !== undefined ? { authority, type, name } : undefined;
}

function formatUrn({ authority, type, name }: Urn): string {
  return `${IDN}${authority}+${type}+${name}`;
}

/** Text from an RSpec as an IRI that every RDF syntax can write. */
export function asIri(text: string): string {
  const encoded = text
    .trim()
    .replace(/[^\w\-.~:/?#@!$&'()*+,;=%\u00a1-\u{10ffff}]|%(?![\da-f]{2})/giu, encodeURIComponent);
  return /^[a-z][a-z\d+.-]*:/i.test(encoded) ? encoded : `urn:selvedge:name:${encoded}`;
}

/** The domain that manages a component, or that a manager's URN names. `+am` and `+cm` are one domain. */
export function domainOfUrn(text: string): string {
  const urn = parseUrn(text);
  if (!urn) return asIri(text);
  const site = urn.authority.startsWith(EXOGENI) ? urn.authority.slice(EXOGENI.length) : urn.authority;
  const isOrca = site !== urn.authority || !/[.:]/.test(site);
  return asIri(isOrca ? `${ORCA}${site}.rdf#${site}/Domain` : managerIn(urn.authority));
}

/** The manager's URN that follows from a domain's IRI alone. */
export function managerUrn(id: string): string {
  const untyped = id.replace(/\/(vm|baremetalce|lun|vlan)$/, '');
  if (parseUrn(untyped)) return untyped;
  const site = orcaFile(id);
  if (site) return managerIn(EXOGENI + site);
  const { places, name } = placesOf(untyped.replace(/\/Domain$/, ''));
  const isImplied = /^(domain)?$/i.test(name) || places.some((place) => place.split('.')[0] === name);
  return managerIn(authorityOf(isImplied && places.length > 0 ? places : [...places, name.replace(/^urn:/, '')]));
}

/** The manager's URN that a domain is advertised under. */
export function managerOf(domain: Pick<Domain, 'id' | 'aliases'>): string {
  return domain.aliases.find((alias) => parseUrn(alias)?.type === 'authority') ?? managerUrn(domain.id);
}

/** The IRI of an interface, node or link. Only ExoGENI's interfaces have one apart from their URN. */
export function componentOfUrn(text: string): string {
  const urn = parseUrn(text);
  if (!urn?.authority.startsWith(EXOGENI) || !['interface', 'stitchport'].includes(urn.type)) return asIri(text);
  return asIri(`${ORCA}${urn.authority.slice(EXOGENI.length)}.rdf#${urn.name.replaceAll(':', '/')}`);
}

/** The URN that follows from an interface's IRI alone, so that both ends of a wire agree on it. */
export function interfaceUrn(id: string): string {
  if (/^urn:/i.test(id)) return id;
  const orca = orcaFile(id);
  const { places, name } = placesOf(id);
  const authority = orca ? EXOGENI + orca : authorityOf(places);
  return formatUrn({ authority, type: 'interface', name: name.replaceAll('/', ':') });
}

/** An NML port's name follows its network's, and may have colons of its own, as in `star-cr5:10_1_8`. A last `:+` says nothing. */
export function portLabel(id: string): string {
  return (
    parseUrn(id)?.name ?? /^urn:ogf:network:[^:]+:\d+:(?:topology:|:)?(.+?)(?::\+)?$/.exec(id)?.[1] ?? localName(id)
  );
}

/** The URN that a port is advertised under. */
export function portUrn(port: Port): string {
  return port.aliases.find((alias) => parseUrn(alias)?.type === 'interface') ?? interfaceUrn(port.id);
}

/** The URN of something that a manager manages. */
export function componentUrn(manager: string, type: string, name: string): string {
  return formatUrn({ authority: parseUrn(manager)?.authority ?? 'unknown', type, name });
}

/** What people call a host: `pc1` for an IRI that ends in `#pc1`, and for a URN that ends in `+node+pc1`. */
export const hostName = (id: string): string => parseUrn(id)?.name ?? localName(id);

/** The URN that a host is advertised under. */
export function hostUrn(domain: Pick<Domain, 'id' | 'aliases'>, { id, aliases = [] }: Host): string {
  const stated = [id, ...aliases].find((name) => parseUrn(name)?.type === 'node');
  return stated ?? componentUrn(managerOf(domain), 'node', encodeURIComponent(localName(id)));
}

export function isExogeni(manager: string): boolean {
  return parseUrn(manager)?.authority.startsWith(EXOGENI) ?? false;
}

/** What a client reserves at: an ExoGENI rack is one aggregate, although its compute and its switch are two domains. */
export function aggregateOf(urn: string): string {
  const authority = parseUrn(urn)?.authority ?? urn;
  return isExogeni(urn) ? authority.replace(/(vmsite|Net)$/, '') : authority;
}

const managerIn = (authority: string): string => formatUrn({ authority, type: 'authority', name: 'am' });
const authorityOf = (places: readonly string[]): string =>
  places.join(':').replace(/[+\s]/g, encodeURIComponent) || 'unknown';

/** `example.org`, `east` and the name `port0`, for `http://example.org/east.ttl#port0`. */
function placesOf(id: string): { places: string[]; name: string } {
  const cut = id.includes('#') ? id.indexOf('#') : id.lastIndexOf('/');
  const document = id
    .slice(0, Math.max(cut, 0))
    .replace(/^[\w.+-]+:/, '')
    .replace(/\.(rdf|owl|ttl|xml|json|jsonld)$/, '');
  return { places: document.split('/').filter(Boolean), name: id.slice(cut + 1) };
}

function orcaFile(id: string): string | undefined {
  return id.startsWith(ORCA) ? /^([^#/]+)\.rdf#/.exec(id.slice(ORCA.length))?.[1] : undefined;
}
