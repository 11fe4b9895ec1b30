import type { LeaseKind } from '../leasing/lease.ts';
import { readCount } from '../model/scalars.ts';
import type { Text } from '../ontology/text.ts';
import { UnreadableError } from '../ontology/unreadable.ts';
import { childrenOf, parseXml, type XmlElement } from '../ontology/xml.ts';

const MAX_NODES = 100_000;

/** Like machines: hosts of the site, or virtual nodes of a lease. Amounts are by resource type, for one machine. */
export interface NodeSet {
  readonly count: number;
  readonly amounts: ReadonlyMap<string, number>;
}

/** Times are in milliseconds from the start of the workload. */
export interface LeaseRequest {
  /** Its place in the file, from 1. */
  readonly id: number;
  readonly arrival: number;
  readonly kind: LeaseKind;
  /** Of an advance reservation. */
  readonly start?: number;
  readonly duration: number;
  /** The working time after which its user ends it, unknown to the scheduler. */
  readonly realDuration?: number;
  readonly preemptible: boolean;
  readonly nodes: readonly NodeSet[];
  readonly image?: { readonly url: string; readonly size: number };
}

export interface LeaseWorkload {
  readonly name: string;
  readonly hosts: readonly NodeSet[];
  readonly requests: readonly LeaseRequest[];
}

type Document = Pick<Text, 'name' | 'text'>;

/** Reads a trace in Haizea's lease workload format. The hosts are those of `site` if it is given: a site, or another trace. */
export function readLeaseWorkload(document: Document, site?: Document): LeaseWorkload {
  return new LwfReader(document.name).workload(
    parseXml(document),
    site && new LwfReader(site.name).hosts(parseXml(site)),
  );
}

class LwfReader {
  constructor(private readonly file: string) {}

  hosts(root: XmlElement): NodeSet[] {
    if (root.local !== 'site' && childrenOf(root, 'site').length === 0)
      this.#fail(root, `<${root.local}> has no <site>; --site can name a file that has one`);
    return this.#nodeSets(root.local === 'site' ? root : this.#child(root, 'site'));
  }

  workload(root: XmlElement, given?: NodeSet[]): LeaseWorkload {
    if (root.local !== 'lease-workload') this.#fail(root, `the root is <${root.local}>, not <lease-workload>`);
    const hosts = given ?? this.hosts(root);
    const types = new Set(hosts.flatMap(({ amounts }) => [...amounts.keys()]));
    const requests = this.#only(this.#child(root, 'lease-requests'), 'lease-request');
    return {
      name: root.attributes.name ?? this.file,
      hosts,
      requests: requests.map((request, index) => this.#request(request, index + 1, types)),
    };
  }

  #request(request: XmlElement, id: number, types: ReadonlySet<string>): LeaseRequest {
    this.#only(request, 'lease', 'realduration');
    const lease = this.#child(request, 'lease');
    const [real] = childrenOf(request, 'realduration');
    const [start] = this.#only(this.#child(lease, 'start'), 'now', 'exact');
    const [image] = childrenOf(childrenOf(lease, 'software')[0], 'disk-image');
    if (childrenOf(lease, 'deadline').length > 0) this.#fail(lease, 'leases with a <deadline> are not supported');
    return {
      id,
      arrival: this.#time(request, 'arrival'),
      kind: start === undefined ? 'best-effort' : start.local === 'now' ? 'immediate' : 'advance',
      start: start?.local === 'exact' ? this.#time(start, 'time') : undefined,
      duration: this.#time(this.#child(lease, 'duration'), 'time'),
      realDuration: real && this.#time(real, 'time'),
      preemptible: this.#flag(lease, 'preemptible'),
      nodes: this.#nodeSets(lease, types),
      image: image && { url: this.#attribute(image, 'id'), size: this.#number(image, 'size') },
    };
  }

  #nodeSets(parent: XmlElement, types?: ReadonlySet<string>): NodeSet[] {
    const nodes = this.#child(parent, 'nodes');
    const sets = this.#only(nodes, 'node-set').map((set) => ({
      count: this.#number(set, 'numnodes'),
      amounts: new Map(this.#only(set, 'res').map((res) => this.#amount(res, types))),
    }));
    const count = sets.reduce((sum, set) => sum + set.count, 0);
    if (count === 0 || count > MAX_NODES) this.#fail(nodes, `<nodes> must hold 1 to ${MAX_NODES} nodes, not ${count}`);
    return sets.filter((set) => set.count > 0);
  }

  #amount(res: XmlElement, types?: ReadonlySet<string>): [type: string, amount: number] {
    const type = this.#attribute(res, 'type');
    if (types && !types.has(type.toLowerCase())) this.#fail(res, `no host of the site has the resource "${type}"`);
    return [type.toLowerCase(), this.#number(res, 'amount')];
  }

  #time(element: XmlElement, name: string): number {
    const text = this.#attribute(element, name);
    const match = /^(?:(\d{1,5}):)?(\d{1,6}):(\d{1,2}):(\d{1,2}(?:\.\d+)?)$/.exec(text);
    if (!match) this.#fail(element, `${name}="${text}" is not a time of the form [DD:]HH:MM:SS[.ff]`);
    const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(1).map((part) => Number(part ?? 0));
    return Math.round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000);
  }

  #number(element: XmlElement, name: string): number {
    const text = this.#attribute(element, name);
    return readCount(text) ?? this.#fail(element, `${name}="${text}" is not a whole number`);
  }

  #flag(element: XmlElement, name: string): boolean {
    const text = element.attributes[name]?.trim() ?? 'false';
    if (!/^(true|yes|1|false|no|0)$/i.test(text)) this.#fail(element, `${name}="${text}" is neither true nor false`);
    return /^(true|yes|1)$/i.test(text);
  }

  #attribute(element: XmlElement, name: string): string {
    return element.attributes[name]?.trim() ?? this.#fail(element, `<${element.local}> has no ${name} attribute`);
  }

  #child(parent: XmlElement, local: string): XmlElement {
    const [child, second] = childrenOf(parent, local);
    if (second) this.#fail(second, `<${parent.local}> has more than one <${local}>`);
    return child ?? this.#fail(parent, `<${parent.local}> has no <${local}>`);
  }

  /** All the children. One of another name would be skipped in silence, and the trace misread. */
  #only(parent: XmlElement, ...locals: readonly string[]): XmlElement[] {
    const children = childrenOf(parent);
    const stray = children.find(({ local }) => !locals.includes(local));
    if (stray) this.#fail(stray, `<${parent.local}> may hold <${locals.join('> or <')}>, not <${stray.local}>`);
    return children;
  }

  #fail({ line }: XmlElement, problem: string): never {
    throw new UnreadableError(this.file, problem, line);
  }
}
