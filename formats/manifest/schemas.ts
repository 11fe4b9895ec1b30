import { z } from 'zod';
import type { Embedding } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { STEP_KINDS } from '../../model/workflow.ts';

const iri = z.string().describe('A full IRI.');
const tag = z.int().min(1).max(4094);
const tags = z.string().describe('VLAN tags, such as 100-199,300.');
const amount = z.number().min(0);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();

export const suggestionSchema = z
  .object({
    message: z.string(),
    element: iri,
    bandwidth: amount.optional(),
    sends: amount.describe('In bit/s. `element` is then the interface of that end.').optional(),
    tags: tags.optional(),
    domain: iri.optional(),
    port: iri.optional(),
    host: iri.optional(),
    cores: amount.optional(),
    memory: amount.optional(),
    disk: amount.optional(),
    count: z.int().optional(),
    splittable: z.literal(true).optional(),
    maxHops: z.int().optional(),
    maxLatency: amount.describe('In ms.').optional(),
    start: z.string().describe('The beginning of the term, in RFC 3339 form.').optional(),
    end: z.string().describe('Comes with `start`: the new end, for a term that states one.').optional(),
  })
  .meta({ id: 'Suggestion', description: 'One change to `element` that makes the request embed.' });

export const reasonSchema = z
  .object({
    code: z.string().describe('Stable and documented.'),
    message: z.string(),
    element: iri,
    domain: iri.optional(),
    port: iri.optional(),
    host: iri.optional(),
    wires: list(list(z.string())).optional(),
    needed: z.union([z.number(), tags]).optional(),
    free: z.union([z.number(), tags]).optional(),
    retryable: z.boolean().describe('True if the request fits the idle federation.').optional(),
    suggestion: suggestionSchema.optional(),
    file: z.string().optional(),
    line: z.int().optional(),
  })
  .meta({ id: 'Reason', description: 'Why something was refused, or a warning about something that was not.' });

const stepSchema = z
  .object({
    id: z.string().describe('Unique in the workflow, and kept through a modify.'),
    kind: z.enum(STEP_KINDS),
    element: iri,
    domain: iri,
    after: list(z.string()).describe('The ids of the steps that must finish first.'),
    produces: list(z.object({ label: z.string(), ports: list(iri), planned: tag, allowed: tags })).describe(
      'Labels whose tag this step picks: the planned one, or another that is allowed.',
    ),
    consumes: list(z.object({ label: z.string(), link: iri, ports: list(iri), planned: tag.optional() })).describe(
      'Labels whose tag this step is handed. `planned` is present when no step produces the label.',
    ),
    actions: list(z.object({ device: iri, layer: iri, ports: list(iri), channel: z.string().optional() }))
      .describe('Of a circuit that crosses inner wires: the cross-connect of each device, the lowest layer first.')
      .optional(),
    binding: z.object({ instance: iri, port: iri }).describe('Of a facet step.').optional(),
    package: z
      .object({ url: z.string(), file: z.string(), unpack: z.boolean() })
      .describe('Of a software step.')
      .optional(),
    process: z
      .object({ command: list(z.string()), directory: z.string().optional() })
      .describe('Of a process step.')
      .optional(),
    quorum: z.int().describe('Of a barrier that opens when this many of `after` are done.').optional(),
  })
  .meta({ id: 'Step' });

const workflowSchema = z
  .object({ steps: list(stepSchema) })
  .meta({ id: 'Workflow', description: 'Who is provisioned before whom, and which tags they hand on. A DAG.' });

const componentSchema = z
  .object({
    kind: z.string(),
    model: z.string().optional(),
    count: z.int(),
    countsAs: list(z.string()).describe('The classes above its kind and model.').optional(),
  })
  .meta({ id: 'Component', description: 'Some devices of one kind and model, such as GPUs.' });

const nodeSchema = z
  .object({
    id: iri,
    kind: z.enum(['vm', 'bare-metal', 'volume']),
    domain: iri,
    pool: iri,
    host: iri.describe('Set where the pool lists hosts.').optional(),
    charge: z
      .object({
        units: amount.optional(),
        cores: amount.optional(),
        memory: amount.optional(),
        disk: amount.optional(),
      })
      .describe('What the pool is charged. Memory is in MB and disk in GB.'),
    components: list(componentSchema).optional(),
    group: iri.optional(),
    interfaces: list(
      z.object({
        id: iri,
        link: iri,
        mac: z.string(),
        address: z.string().optional(),
        netmask: z.string().optional().describe('Dotted, or the prefix length of an IPv6 address.'),
        ipv6: z
          .object({ address: z.string(), netmask: z.string().optional() })
          .optional()
          .describe('Its IPv6 address, if it has an IPv4 one too.'),
      }),
    ),
  })
  .meta({ id: 'PlacedNode', description: 'A machine or volume. Member n of a group is <group IRI>/<n>.' });

const taggedPortSchema = z.object({ port: iri, tag }).meta({ id: 'TaggedPort' });

const passage = { in: taggedPortSchema.nullable(), out: taggedPortSchema.nullable() };

const pathSchema = list(
  z.object({
    domain: iri,
    ...passage,
    inside: list(z.object({ device: iri, ...passage }))
      .describe('Of a hop that crosses inner wires: each switch, in order.')
      .optional(),
  }),
).meta({ id: 'Path', description: 'Hops in order. `in` and `out` are null at nodes and where a tree branches.' });

const linkSchema = z
  .object({
    id: iri,
    bandwidth: amount.describe('In bit/s; 0 is best effort.'),
    sends: z
      .tuple([amount, amount])
      .readonly()
      .describe('Where an end states what it sends: bit/s along the path, and against it.')
      .optional(),
    metric: amount
      .describe('The sum of the metrics of its wires, where they are known. A backup is not counted.')
      .optional(),
    latency: amount.describe('In ms, one way, between the ends that are furthest apart, where it is known.').optional(),
    paths: list(pathSchema),
    tag: tag.describe('The tag of a link that uses no port.').optional(),
    siteTags: z
      .record(z.string(), z.int())
      .describe('By domain, where a named shared VLAN has another tag.')
      .optional(),
    prebuilt: z.literal(true).describe('A shared or storage VLAN, which uses up no tag.').optional(),
    backup: pathSchema.optional(),
  })
  .meta({ id: 'RoutedLink' });

const members = z.string().describe('Member numbers, such as 0,2-4. A plain node is member 0.');

const channelSchema = z
  .object({
    id: iri,
    instance: iri.describe('The facet instance for which it is wired.').optional(),
    port: iri.describe('The facet port that it leads from.').optional(),
    from: iri,
    to: iri,
    link: iri.optional(),
    wires: list(z.object({ sources: members, targets: members })).describe('Each source is wired to each target.'),
    addresses: z.record(z.string(), z.string()).readonly().describe('By the member number of each wired target.'),
  })
  .meta({ id: 'WiredChannel', description: 'Which instance talks to which.' });

const facetSchema = z
  .object({ id: iri, bindings: list(z.object({ port: iri, node: iri })), nodes: list(iri) })
  .meta({ id: 'PlacedFacet', description: 'Where a facet instance binds its ports, and the nodes that it brought.' });

export const planSchema = z
  .object({
    outcome: z.literal('embedded'),
    nodes: list(nodeSchema),
    links: list(linkSchema),
    channels: list(channelSchema).optional(),
    facets: list(facetSchema).optional(),
    workflow: workflowSchema,
    warnings: list(reasonSchema),
  })
  .meta({ id: 'Plan', description: 'Where everything goes.' });

const refusalSchema = z
  .object({
    outcome: z.enum(['invalid', 'infeasible', 'undecided']),
    reasons: list(reasonSchema),
    warnings: list(reasonSchema),
  })
  .meta({
    id: 'Refusal',
    description: '`infeasible` is proven; `undecided` means that the search budget ended first.',
  });

export const embeddingSchema = z.discriminatedUnion('outcome', [planSchema, refusalSchema]);

/** The published JSON Schema. Objects stay open, because a booked slice adds fields to its plan. */
export function planJsonSchema(): object {
  return z.toJSONSchema(embeddingSchema.meta({ title: 'A Selvedge plan or refusal' }), {
    io: 'input',
    override: ({ jsonSchema }) => delete jsonSchema.readOnly,
  });
}

/** Makes optional fields count in a comparison of types, at every depth. */
type Whole<T> = T extends object ? { [Key in keyof T]-?: Whole<T[Key]> } : T;
type Same<A, B> = [A, B, Whole<A>, Whole<B>] extends [B, A, Whole<B>, Whole<A>] ? true : false;

true satisfies Same<z.infer<typeof embeddingSchema>, Embedding>;
true satisfies Same<z.infer<typeof reasonSchema>, Reason>;
