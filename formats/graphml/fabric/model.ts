import { z } from 'zod';
import { unquoted } from '../../../model/scalars.ts';
import { ALL_TAGS, intersectTags, parseTags, type TagSet } from '../../../model/tags.ts';
import { jsonIn } from '../../../ontology/plain-json.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { asIri } from '../../network.ts';
import type { GraphmlGraph } from '../graph.ts';

const BITS_PER_GIGABIT = 1e9;

const amount = z.preprocess(unquoted, z.number().min(0)).optional();
const count = z.preprocess(unquoted, z.int().min(0)).optional();
const vlan = z.union([z.string(), z.int()]);
const vlans = z.union([vlan, z.array(vlan)]).optional();
const degrees = z.preprocess(unquoted, z.number()).nullish();

const CAPACITIES = z.object({ core: count, ram: amount, disk: amount, unit: count, bw: amount });
const DELEGATIONS = z.record(z.string(), z.object({ capacities: CAPACITIES.optional() }));
const LABELS = z.object({ vlan: vlans, vlan_range: vlans });
const LOCATION = z.object({ lat: degrees, lon: degrees });

export const isFabric = (graph: GraphmlGraph): boolean =>
  graph.someNode((_, { data }) => !!data.Class && !!data.NodeID);

/** The IRI of a name. It keeps a plus sign, which a fragment would otherwise turn into a space. */
export const idOf = (name: string): string => `urn:fabric:testbed#${asIri(name.replace(/[%+#]/g, encodeURIComponent))}`;

/** A vertex of a FABRIC graph: a server, a switch, a component, a service, a port or a link. */
export class Vertex {
  constructor(
    private readonly graph: GraphmlGraph,
    readonly key: string,
    private readonly file: string,
  ) {}

  get data(): Readonly<Record<string, string | undefined>> {
    return this.graph.getNodeAttribute(this.key, 'data');
  }

  get line(): number | undefined {
    return this.graph.getNodeAttribute(this.key, 'line');
  }

  /** The same in every file that has the vertex. */
  get nodeId(): string {
    return this.data.NodeID ?? this.#refuse('has no NodeID');
  }

  get name(): string {
    return this.data.Name ?? this.nodeId;
  }

  /** A stub only marks where this file joins the one that describes the vertex. */
  get isStub(): boolean {
    return this.data.StitchNode?.toLowerCase() === 'true';
  }

  neighbours(...classes: string[]): Vertex[] {
    return this.graph
      .filterNeighbors(this.key, (_, { data }) => classes.includes(data.Class ?? ''))
      .map((key) => new Vertex(this.graph, key, this.file));
  }

  /** The ports of a switch, a facility or a component. Early files call a switch's service its fabric. */
  get ports(): Vertex[] {
    const ports = this.neighbours('NetworkService', 'SwitchFabric').flatMap((service) =>
      service.neighbours('ConnectionPoint'),
    );
    return [...new Map(ports.map((port) => [port.key, port])).values()];
  }

  /** The ports at the other ends of a port's links. */
  get peers(): Vertex[] {
    return this.neighbours('Link')
      .flatMap((link) => link.neighbours('ConnectionPoint'))
      .filter(({ key }) => key !== this.key);
  }

  /** What is on offer: what the vertex delegates to the first broker that it names, or else all that it has. */
  get capacities(): z.infer<typeof CAPACITIES> {
    const [delegated] = Object.values(this.#json('CapacityDelegations', DELEGATIONS));
    return { ...this.#json('Capacities', CAPACITIES), ...delegated?.capacities };
  }

  get bandwidth(): number | undefined {
    const { bw } = this.capacities;
    return bw === undefined ? undefined : Math.round(bw * BITS_PER_GIGABIT);
  }

  /** Real ranges overlap, and run past the last tag. */
  get tags(): TagSet | undefined {
    const { vlan = [], vlan_range: ranges = [] } = this.#json('Labels', LABELS);
    const text = [vlan, ranges].flat().join();
    if (text === '') return undefined;
    return intersectTags(parseTags(text) ?? this.#refuse(`has the VLANs "${text.slice(0, 80)}"`), ALL_TAGS);
  }

  get location(): { latitude: number; longitude: number } | undefined {
    const { lat: latitude, lon: longitude } = this.#json('Location', LOCATION);
    return latitude && longitude ? { latitude, longitude } : undefined;
  }

  #json<T>(property: string, schema: z.ZodType<T>): T {
    const parsed = schema.safeParse(jsonIn(this.data[property] ?? '{}'));
    if (parsed.success) return parsed.data;
    const key = parsed.error.issues[0]?.path.at(-1);
    return this.#refuse(
      key ? `has an unreadable "${String(key)}" in its ${property}` : `has ${property} that are no JSON object`,
    );
  }

  #refuse(problem: string): never {
    throw new UnreadableError(this.file, `${this.data.Name ?? `the node "${this.key}"`} ${problem}`, this.line);
  }
}
