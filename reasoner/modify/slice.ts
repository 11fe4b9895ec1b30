import { addTo, reachable } from '../../model/collections.ts';
import type { Graph } from '../../ontology/description.ts';
import { Rewrite } from '../short-forms/rewrite.ts';
import { ELEMENTS } from './actions.ts';

/** A slice's request in long form, with who has which interface. */
export class Slice extends Rewrite {
  readonly reservation: string;
  /** Its nodes, links, stitch ports and sets, listed or not. */
  readonly elements: ReadonlySet<string>;
  readonly #holders = new Map<string, string[]>();
  readonly #trunks = new Map(
    this.uses('ethernet:Tagged-Ethernet').map(({ subject, object }) => [object.id, subject.id]),
  );

  constructor(request: Graph) {
    super(request);
    this.reservation = this.instancesOf('request:Reservation')[0] as string;
    for (const { subject, object } of this.uses('topology:hasInterface')) addTo(this.#holders, object.id, subject.id);
    const listed = this.resources(this.reservation, 'collections:element').filter((id) => this.isA(id, ...ELEMENTS));
    const joined = listed
      .filter((id) => this.isLink(id))
      .flatMap((link) => this.interfacesOf(link).flatMap((end) => this.nodesAt(end)));
    this.elements = new Set(listed.concat(joined, this.instancesOf('sv:Together', 'sv:Apart', 'sv:ApplicationPart')));
  }

  isLink(id: string): boolean {
    return this.isA(id, 'topology:Link');
  }

  interfacesOf(id: string): string[] {
    return [...new Set(this.resources(id, 'topology:hasInterface'))];
  }

  nodesAt(end: string): string[] {
    return this.#holders.get(end)?.filter((id) => !this.isLink(id)) ?? [];
  }

  linksAt(end: string): string[] {
    return this.#holders.get(end)?.filter((id) => this.isLink(id)) ?? [];
  }

  /** The port at which an interface is stitched, as the request names it. */
  portAt(end: string): string | undefined {
    return this.#trunks.get(end) ?? this.text(end, 'sv:port');
  }

  /** The request as edited, less some things, every mention of them, and what only they referred to. */
  without(gone: ReadonlySet<string>): Graph {
    // A node that only a link brought in stays when that link goes.
    const listed = new Set(this.resources(this.reservation, 'collections:element'));
    this.add(this.reservation, { 'collections:element': [...this.elements].filter((id) => !listed.has(id)) });
    const referred = (id: string): string[] =>
      this.about(id).flatMap(({ object }) => (object.termType === 'Literal' ? [] : object.id));
    const tagged = this.uses('ethernet:Tagged-Ethernet');
    const trunks = (areGone: boolean): string[] =>
      tagged.filter(({ object }) => gone.has(object.id) === areGone).map(({ subject }) => subject.id);
    const suspects = reachable([...gone, ...trunks(true)], (id) => referred(id).filter((to) => !this.elements.has(to)));
    const roots = [...this.subjects().filter((id) => !suspects.has(id)), ...trunks(false)];
    const alive = reachable(roots, (id) => referred(id).filter((next) => !gone.has(next)));
    return this.graph.filter(
      ({ subject, object }) => !gone.has(object.id) && (alive.has(subject.id) || !suspects.has(subject.id)),
    );
  }
}
