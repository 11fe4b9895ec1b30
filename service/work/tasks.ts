import { embed } from '../../embedder/embed.ts';
import type { Substrate } from '../../embedder/substrate.ts';
import { expandBootScripts } from '../../formats/boot-scripts/boot-scripts.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import type { Source } from '../../ontology/description.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import type { Calculation } from '../algebra.ts';
import type { ManifestFormat } from '../formats.ts';
import { extractPackedGroups, readPackedDocument } from './advertisements.ts';
import type { AdvertisementOrder, ManifestOrder, RequestOrder } from './aggregate.ts';
import { type BookedSnapshot, bookedOf } from './booked-snapshot.ts';
import type { Following } from './following.ts';
import { read, readModified } from './reading.ts';
import { convert, type Planned, writeManifest } from './writing.ts';

export interface Search {
  readonly request: Request;
  readonly budget: number;
  readonly booked?: BookedSnapshot;
  readonly keep?: Plan;
  readonly failed?: ReadonlySet<string>;
  readonly explain?: boolean;
}

export interface Context {
  readonly rules: Rules;
  readonly substrate?: Substrate;
}

/** The jobs whose time grows with their input. They take and give plain data, so they run on any thread. */
const TASKS = {
  read: (input: Parameters<typeof read>[0], { rules }: Context) => read(input, rules),

  readModified: (input: Parameters<typeof readModified>[0], { rules }: Context) => readModified(input, rules),

  readAdvertisement: readPackedDocument,

  extract: async (groups: Parameters<typeof extractPackedGroups>[0], { rules }: Context) =>
    extractPackedGroups(groups, rules),

  search: async ({ request, booked, ...options }: Search, { substrate }: Context) =>
    embed(substrate as Substrate, request, { ...options, ...(booked && { booked: bookedOf(booked) }) }),

  checkScripts: async ({ request, plan, slice }: Omit<Planned, 'triples'>) =>
    (await expandBootScripts(request, plan, slice)).warnings,

  manifest: ({ format, ...planned }: Planned & { format: ManifestFormat }, { substrate }: Context) =>
    writeManifest(planned, format, substrate),

  convert,

  answerConverter: async (call: Source) =>
    (await import('../../formats/rspec/converter/methods.ts')).answerConverter(call),

  readLocalPart: async (order: RequestOrder, { rules, substrate }: Context) =>
    (await import('./aggregate.ts')).readLocalPart(order, rules, substrate as Substrate),

  sliverManifest: async (order: ManifestOrder, { substrate }: Context) =>
    (await import('./aggregate.ts')).writeManifest(order, substrate as Substrate),

  advertisementRspec: async (order: AdvertisementOrder, { substrate }: Context) =>
    (await import('./aggregate.ts')).writeAdvertisement(order, substrate as Substrate),

  nmlTopology: async ({ own, version }: { own: string; version: number }, { substrate }: Context) =>
    (await import('../../formats/nml/write.ts')).writeNml(substrate as Substrate, own, version),

  follow: async (following: Following, { rules }: Context) => (await import('./following.ts')).follow(following, rules),

  calculate: async ({ calculation, budget }: { calculation: Calculation; budget: number }, { rules }: Context) =>
    (await import('../algebra.ts')).calculate(calculation, { rules, budget }),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export type RunTask = <Name extends TaskName>(name: Name, input: TaskInput<Name>) => Promise<TaskResult<Name>>;

export function runTask<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  context: Context,
): Promise<TaskResult<Name>> {
  return (TASKS[name] as (input: TaskInput<Name>, context: Context) => Promise<TaskResult<Name>>)(input, context);
}
