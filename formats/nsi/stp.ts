import { splitStp } from '../../model/stp.ts';
import { ALL_TAGS, parseTags, subtractTags, type TagSet } from '../../model/tags.ts';
import type { NmlNames } from '../nml/names.ts';
import { NsiError } from './errors.ts';

/** A service termination point: the id of a port, and the VLANs to choose from there. */
export interface Stp {
  readonly id: string;
  readonly tags: TagSet | undefined;
}

export function readStp(text: string): Stp {
  const stp = splitStp(text);
  const type = stp ? 'vlan' : /\?([^=]*)/.exec(text)?.[1];
  if (type === undefined) return { id: text, tags: undefined };
  if (type.toLowerCase() !== 'vlan') {
    throw new NsiError('unknownLabelType', `The label of ${text} must be vlan, not "${type}".`, { stp: text });
  }
  const tags = stp && parseTags(stp.tags);
  if (stp && tags?.length && subtractTags(tags, ALL_TAGS).length === 0) return { id: stp.port, tags };
  const message = `The VLANs of ${text} must be from 1 to 4094, written as 100 or 100-199,300.`;
  throw new NsiError('badLabel', message, { stp: text });
}

/** The advertised port at which a connection ends. */
export function findEnd(names: NmlNames, text: string): { port: string; tags: TagSet | undefined } {
  const { id, tags } = readStp(text);
  const port = names.portNamed(id);
  if (port !== undefined) return { port, tags };
  const advice = 'The topology document lists every STP.';
  throw names.isElsewhere(id)
    ? new NsiError('unknownNetwork', `${id} is in none of this provider's networks. ${advice}`, { stp: text })
    : new NsiError('unknownStp', `There is no port ${id}. ${advice}`, { stp: text });
}
