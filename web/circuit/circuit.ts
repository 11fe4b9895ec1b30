import type { JSONPath } from 'jsonc-parser';
import { type Fields, fieldsIn, isFields, listIn, withField } from '../text/json.ts';

export const BLANK_CIRCUIT = `{
  "@context": "urn:selvedge:context",
  "id": "#circuit",
  "links": {
    "id": "#link",
    "connects": [
      { "port": "" },
      { "port": "" }
    ]
  }
}
`;

/** A request for one link between ports, which is what the form can show. */
export interface Circuit {
  readonly request: Fields;
  readonly link: Fields;
  readonly ends: readonly Fields[];
  /** Where the link is in the text. */
  readonly path: JSONPath;
}

export function circuitIn(text: string): Circuit | undefined {
  const request = fieldsIn(text);
  const [link, other] = listIn(request?.links);
  if (!request || !isFields(link) || other !== undefined || !Array.isArray(link.connects)) return undefined;
  const ends: unknown[] = link.connects;
  const path = Array.isArray(request.links) ? ['links', 0] : ['links'];
  return ends.every(isFields) && ends.every(({ node }) => node === undefined)
    ? { request, link, ends, path }
    : undefined;
}

/** An end stays in place without a port, since its position is what the form goes by. */
export function withPort(text: string, { path, ends }: Circuit, index: number, port: string): string {
  return withField(text, [...path, 'connects', index], { ...ends[index], port });
}

/** An end takes the place of a duration, since a request may not have both. */
export function withTerm(text: string, start: string | undefined, end: string | undefined): string {
  const timed = withField(withField(text, ['start'], start), ['end'], end);
  return end === undefined ? timed : withField(timed, ['duration'], undefined);
}
