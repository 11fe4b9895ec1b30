import { readTime } from '../../../model/scalars.ts';
import type { Graph } from '../../../ontology/description.ts';
import { GraphBuilder, literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { documentsIn } from '../draft-rspec.ts';

const DAY = 86_400;

export interface Times {
  readonly start?: string;
  readonly end?: string;
}

/** ORCA needs a term, and reads its length from the duration. The caller's times replace any that the RSpec has. */
export function withOrcaTerm(request: Graph, times: Times): Graph {
  const [start, end] = [parseTime('start', times.start), parseTime('end', times.end)];
  const others = request.filter(({ predicate }) => predicate.id !== iri('request:hasTerm'));
  if (others.length < request.length && !start && !end) return request;
  if (start && end && end <= start) throw new UnreadableError('end', `${times.end} is not after ${times.start}`);

  const [reservation = ''] = documentsIn(request, 'request');
  const graph = new GraphBuilder();
  const id = `${reservation}/term`;
  const instant = (name: string, time: Date | undefined): string | undefined =>
    time &&
    graph.describe(`${id}/${name}`, {
      'rdf:type': iri('time:Instant'),
      'time:inXSDDateTime': literal(time.toISOString().replace('.000', ''), 'xsd:dateTime'),
    });
  const seconds = start && end ? Math.round((end.getTime() - start.getTime()) / 1000) : DAY;
  const amount = (count: number): ReturnType<typeof literal> =>
    literal(count >= 1 ? `${Math.floor(count)}` : undefined, 'xsd:decimal');
  const duration = (): string =>
    graph.describe(`${id}/duration`, {
      'rdf:type': iri('time:DurationDescription'),
      'time:days': amount(seconds / DAY),
      'time:hours': amount((seconds % DAY) / 3600),
      'time:minutes': amount((seconds % 3600) / 60),
      'time:seconds': amount(seconds % 60),
    });
  graph.describe(reservation, {
    'request:hasTerm': graph.describe(id, {
      'rdf:type': iri('time:Interval'),
      'time:hasBeginning': instant('start', start),
      'time:hasEnd': instant('end', end),
      'time:hasDurationDescription': end && !start ? undefined : duration(),
    }),
  });
  return others.concat(graph.quads);
}

function parseTime(name: string, text: string | undefined): Date | undefined {
  if (!text?.trim()) return undefined;
  const time = readTime(text);
  if (time) return time;
  throw new UnreadableError(name, `"${text.slice(0, 80)}" is not a time such as 2030-01-31 09:00:00 +0000`);
}
