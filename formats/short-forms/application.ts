import { z } from 'zod';
import { flag, oneOrMore, text, texts, thing, whole } from './values.ts';

const bound = (description: string) => z.union([z.int(), z.string()]).describe(`${description}: 2, "1-3" or "*".`);

const bounds = {
  pattern: z
    .enum(['1-to-1', 'fair', 'bijective', '1-to-N', '1-to-M', 'disjunctive'])
    .describe('How the ends are wired.'),
  targets: bound('The targets of each source'),
  sources: bound('The sources of each target'),
};

export const endpoint = thing('ShortEndpoint', 'A place on a node at which channels and facets attach.', {
  capacity: whole('How many facet instances may bind it on one member.'),
  targets: bounds.targets,
  sources: bounds.sources,
});

const channel = thing('ShortChannel', 'Which instances of a node talk to which of another.', {
  from: text('A node or an endpoint.'),
  to: text('A node or an endpoint.'),
  ...bounds,
  ordered: flag('Whether the targets are set up before the sources.'),
});

const narrowing = thing('ShortNarrowing', 'Tighter bounds for one channel.', { channel: text('Its id.'), ...bounds });
const deployment = oneOrMore(narrowing, 'Narrows the bounds of channels.');
const on = texts('The nodes or groups.');
const after = texts('Barriers, and processes on the same machine.');

export const perInstance = whole('How many members a facet instance brings.');

export const applicationKeys = {
  channels: oneOrMore(channel, 'Who talks to whom.'),
  deployment,
  facets: oneOrMore(
    thing('ShortFacet', 'What each tenant of shared components gets.', {
      binds: texts('Endpoints of shared components.'),
      brings: texts('Nodes that have only the members which instances bring.'),
    }),
    'The kinds of tenant.',
  ),
  instances: oneOrMore(
    thing('ShortInstance', 'One tenant.', { facet: text('Its facet.'), perInstance, deployment }),
    'The tenants.',
  ),
  software: oneOrMore(
    thing('ShortSoftware', 'A package to install.', {
      on,
      url: text('Where it is fetched from.'),
      fileName: text('What it is saved as.'),
      unpack: flag('By default, a tar file is unpacked.'),
    }),
    'Packages.',
  ),
  processes: oneOrMore(
    thing('ShortProcess', 'A program to run.', {
      on,
      command: z.array(z.string()).describe('The program and its arguments.'),
      directory: text('Where it runs.'),
      after,
    }),
    'Programs.',
  ),
  barriers: oneOrMore(
    thing('ShortBarrier', 'A point that machines wait at.', {
      on,
      after,
      quorum: whole('How many must arrive; by default all.'),
    }),
    'Barriers.',
  ),
};
