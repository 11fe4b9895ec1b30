import { isDeepStrictEqual } from 'node:util';
import { wantedBy } from '../../leasing/scheduler/terms.ts';
import { endsInOrder, type Request, type RequestLink } from '../../model/request.ts';
import { formatTime } from '../../model/units.ts';
import { readText, type Text } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { parseXml } from '../../ontology/xml.ts';
import type { ProviderClasses } from '../../reasoner/inference/own-terms.ts';
import { type Invalid, readRequest } from '../../reasoner/read-request.ts';
import { type Advice, followInGraph } from '../../reasoner/suggestions/follow-in-graph.ts';
import { followInJson } from '../../reasoner/suggestions/follow-in-json.ts';
import type { Rules } from '../../reasoner/validation/rules.ts';
import type { DocumentFormat } from '../formats.ts';
import { readAsking } from './reading.ts';
import { writeDescription } from './writing.ts';

export interface Following {
  readonly document: string;
  readonly suggestion: Omit<Advice, 'end'>;
  readonly now: number;
  readonly classes?: ProviderClasses;
}

export interface Followed {
  readonly format: DocumentFormat;
  readonly document: string;
}

const name = 'document';

/** A request with a suggestion applied, in the form nearest to its own that says exactly that. */
export async function follow(
  { document, suggestion, now, classes }: Following,
  rules: Rules,
): Promise<Followed | Invalid> {
  const read = async (content: string) => readRequest(await readAsking({ source: { name, content }, classes }), rules);
  const before = await read(document);
  if (before.outcome === 'invalid') return before;
  const advice = { ...suggestion, end: movedEnd(before.request, suggestion.start, now) };
  const graph = followInGraph(before, advice);
  if (!graph) {
    const { element } = suggestion;
    const message = `The request has no <${element}> that takes what is suggested.`;
    return { outcome: 'invalid', reasons: [{ code: 'inapplicable-suggestion', message, element }], warnings: [] };
  }
  const after = readRequest({ name, graph }, rules);
  if (after.outcome === 'invalid') return after;

  const isExact = async (text: string): Promise<boolean> => {
    const reading = await read(text).catch((error: unknown) => {
      if (!(error instanceof UnreadableError)) throw error;
    });
    return reading?.outcome === 'valid' && isDeepStrictEqual(meaningOf(reading.request), meaningOf(after.request));
  };
  const original = readText({ name, content: document });
  const format = formatOf(original);
  if (format === 'jsonld') {
    for (const guess of followInJson(original.text, advice))
      if (await isExact(guess)) return { format, document: guess };
  }
  const written = await writeDescription({ name, graph }, format);
  if (format !== 'rspec' || (await isExact(written))) return { format, document: written };
  return { format: 'turtle', document: await writeDescription({ name, graph }, 'turtle') };
}

/** Leaves out the ids of interfaces, since a short form names that of a stitch port after its port and its tag. */
function meaningOf({ links, ...rest }: Request): unknown {
  const endsOf = (link: RequestLink): string[] =>
    endsInOrder(link).map((end) => JSON.stringify({ ...end, interface: '' }));
  return {
    ...rest,
    links: links.map((link) => ({ ...link, firstEnd: '', ends: [endsOf(link)[0], endsOf(link).sort()] })),
  };
}

/** A term that states its end keeps the length that it has now. */
function movedEnd(request: Request, start: string | undefined, now: number): string | undefined {
  const wanted = wantedBy(request, now);
  if (start === undefined || request.term.end === undefined || !('kind' in wanted)) return undefined;
  return formatTime(Date.parse(start) + wanted.end - wanted.start);
}

function formatOf(text: Text): DocumentFormat {
  if (text.syntax !== 'xml') return text.syntax === 'json' ? 'jsonld' : 'turtle';
  const { local } = parseXml(text);
  return local === 'rspec' ? 'rspec' : local === 'RDF' ? 'rdfxml' : 'turtle';
}
