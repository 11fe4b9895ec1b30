import type { Substrate } from '../../embedder/substrate.ts';
import { addTo } from '../../model/collections.ts';
import { digest } from '../../model/digest.ts';
import type { Domain } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import { URN_PREFIX } from './ports.ts';

/** The network of an agent `urn:ogf:network:example.net:2030:nsa` is `urn:ogf:network:example.net:2030:topology`. */
export const networkOfAgent = (id: string): string => `${id.replace(/:nsa(:.*)?$/i, '')}:topology`;

/** Requesters take few characters in an id. ESnet writes the slashes of its ports as underscores too. */
const plain = (name: string): string => name.replace(/[^\w.:-]/g, '_');

/**
 * The ids by which NML and NSI know a federation. A domain that came from NML is a network, and keeps its ids. All the
 * others are switches of one network, `own`, and their ids are made from their names.
 */
export class NmlNames {
  /** By the id of each network. */
  readonly networks = new Map<string, Domain[]>();
  readonly #ids = new Map<string, string>();
  /** The other way round, by the id in lower case. */
  readonly #iris = new Map<string, string>();

  constructor(
    readonly substrate: Substrate,
    readonly own: string,
  ) {
    const wanted = new Map<string, string[]>();
    const want = (iri: string, id: string): void => {
      this.#ids.set(iri, id);
      addTo(wanted, id.toLowerCase(), iri);
    };
    for (const domain of substrate.domains) {
      const isNetwork = URN_PREFIX.test(domain.id);
      addTo(this.networks, isNetwork ? domain.id : own, domain);
      const prefix = isNetwork ? domain.id : `${own}:${plain(domain.name)}`;
      const under = (iri: string): string => `${prefix}:${plain(withoutPrefix(localName(iri), domain.name))}`;
      want(domain.id, prefix);
      for (const { id } of [...(domain.switches ?? []), ...domain.ports])
        want(id, URN_PREFIX.test(id) ? id : under(id));
    }
    for (const iris of wanted.values()) {
      for (const iri of iris) {
        // None of several that would share an id gets it, so no id can come to mean another port.
        if (iris.length > 1 && this.idOf(iri) !== iri) this.#ids.set(iri, `${this.idOf(iri)}.${digest([iri], 8)}`);
        this.#iris.set(this.idOf(iri).toLowerCase(), iri);
      }
    }
  }

  /** Of a domain, a switch or a port. */
  idOf(iri: string): string {
    return this.#ids.get(iri) ?? iri;
  }

  /** The IRI of the port with this id. Any other name that a request could give it works too. */
  portNamed(id: string): string | undefined {
    return this.substrate.findPort(this.#iriOf(id))?.port.id;
  }

  /** The domains of a network, or the one domain with this id or name. */
  domainsNamed(id: string): readonly Domain[] {
    return this.networks.get(id) ?? [this.substrate.findDomain(this.#iriOf(id)) ?? []].flat();
  }

  isUntagged(port: string): boolean {
    return this.substrate.portOf(port)?.advertised.untagged === true;
  }

  /** Whether an id belongs to an organisation that has no network here. */
  isElsewhere(id: string): boolean {
    const organisationOf = (urn: string): string => urn.toLowerCase().split(':', 5).join(':');
    return URN_PREFIX.test(id) && ![...this.networks.keys()].map(organisationOf).includes(organisationOf(id));
  }

  #iriOf(id: string): string {
    return this.#iris.get(id.toLowerCase()) ?? id;
  }
}

/** `star-cr6:1/1/c1` on `star-cr6` is `1/1/c1`. */
function withoutPrefix(name: string, domain: string): string {
  return name.startsWith(domain) && /^[:/]./.test(name.slice(domain.length)) ? name.slice(domain.length + 1) : name;
}
