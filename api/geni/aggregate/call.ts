import type { X509Certificate } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { z } from 'zod';
import type { Value } from '../../../formats/xmlrpc/values.ts';
import { readTime } from '../../../model/scalars.ts';
import { parseUrn } from '../../../model/urn.ts';
import type { Service } from '../../../service/service.ts';
import { CallError } from './codes.ts';
import type { Offered } from './credentials/authorize.ts';

/** What a call arrives with, besides its parameters. */
export interface Context {
  readonly service: Service;
  readonly roots: readonly X509Certificate[];
  /** The URN in the client's certificate. */
  readonly caller: string;
  /** The aggregate's address, as the caller reached it. */
  readonly url: string;
}

/** `note` is for people, and becomes the reply's `output`. */
export interface Result {
  readonly value: Value;
  readonly note?: string;
}

export type Call = (context: Context, parameters: readonly Value[]) => Promise<Result>;

const MAX_CREDENTIALS = 16;
const MAX_USERS = 200;

/** Some clients send a credential, or an RSpec, as base64. */
const text = z.union([z.string(), z.instanceof(Uint8Array).transform((bytes) => Buffer.from(bytes).toString())]);

const time = z
  .preprocess((given) => (typeof given === 'string' ? readTime(given) : given), z.date('Give a time in RFC 3339 form'))
  .transform(Number);

const urnOfType = (...types: string[]): z.ZodString =>
  z.string().refine((urn) => types.includes(parseUrn(urn)?.type ?? ''), `Give the URN of a ${types.join(' or ')}`);

const user = z
  .object({ urn: urnOfType('user'), keys: z.array(z.string().max(16_384)).max(100).default([]) })
  .transform(({ urn, keys }) => ({
    name: parseUrn(urn)?.name ?? '',
    keys: keys.flatMap((key) => key.split(/[\r\n]/).map((line) => line.trim())).filter(Boolean),
  }))
  .refine(({ name }) => /^[a-z_][\w.-]{0,31}$/i.test(name), "The URN's last part cannot be a login name");

const users = z.array(user).max(MAX_USERS);

const options = z
  .object({
    geni_rspec_version: z.object({ type: z.string(), version: z.coerce.string() }),
    geni_compressed: z.boolean(),
    geni_available: z.boolean(),
    geni_slice_urn: urnOfType('slice'),
    geni_start_time: time,
    geni_end_time: time,
    geni_extend_alap: z.boolean(),
    geni_users: users,
    geni_speaking_for: z.string(),
  })
  .partial();

export type Options = z.output<typeof options>;

/** Every parameter that a call has, by name. */
const PARAMETERS = {
  slice: urnOfType('slice'),
  urns: z.array(urnOfType('slice', 'sliver')).min(1),
  credentials: z
    .array(z.union([text, z.object({ geni_type: z.string(), geni_value: text })]))
    .max(MAX_CREDENTIALS) satisfies z.ZodType<Offered[]>,
  rspec: text,
  action: z.string(),
  time,
  users,
  options,
};

type Name = keyof typeof PARAMETERS;
export type Arguments<Names extends Name> = { readonly [N in Names]: z.output<(typeof PARAMETERS)[N]> };

/** A call that takes the named parameters, and then its options. */
export function call<const Names extends Name>(
  names: readonly Names[],
  run: (context: Context, given: Arguments<Names | 'options'>) => Promise<Result>,
): Call {
  const all = [...names, 'options'] as const;
  const schema = z.object(Object.fromEntries(all.map((name) => [name, PARAMETERS[name]])));
  const usage = `The parameters are (${all.join(', ')})`;
  return async (context, parameters) => {
    if (parameters.length < names.length) throw new CallError('missingArguments', `${usage}.`);
    const parsed = schema.safeParse(Object.fromEntries(all.map((name, index) => [name, parameters[index] ?? {}])));
    if (!parsed.success) {
      const faults = parsed.error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.')}: ${message}`);
      throw new CallError('badArguments', `${usage}; ${faults.join('; ')}.`);
    }
    const given = parsed.data as Arguments<Names | 'options'>;
    refuseUnsupported(given.options);
    return run(context, given);
  };
}

function refuseUnsupported({ geni_speaking_for: user, geni_rspec_version: rspec }: Options): void {
  if (user) {
    throw new CallError(
      'unsupported',
      'Speaks-for is not supported. Call as the user, or with a delegated credential.',
    );
  }
  if (rspec && !(rspec.type.toLowerCase() === 'geni' && rspec.version === '3')) {
    throw new CallError('badVersion', 'RSpecs are written only in type GENI, version 3.');
  }
}

/** For the calls whose whole point is an RSpec: checks their options, and gives the function that packs it. */
export function rspecPacker({ geni_rspec_version: version, geni_compressed }: Options): (rspec: string) => string {
  if (!version) throw new CallError('badArguments', 'The option geni_rspec_version is required.');
  return (rspec) => (geni_compressed ? deflateSync(rspec).toString('base64') : rspec);
}
