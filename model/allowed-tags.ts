import { type Domain, type Port, prebuiltTags, translatesAt } from './domain.ts';
import { ALL_TAGS, intersectTags, NO_TAGS, subtractTags, type TagSet, tagRange, uniteTags } from './tags.ts';

/*
 * A stretch carries one tag, which must be in every port set on it that binds. The set of a translator's port does not
 * bind unless it says so. It is an inner pool, which supplies the tag only where nothing on the stretch binds.
 */

export interface TagRule {
  /** The tags that may pass, whatever is at the other end of the wire. */
  readonly tags: TagSet;
  readonly binds: boolean;
  readonly inner: TagSet;
}

export function tagRuleOf(domain: Domain, port: Port): TagRule {
  const { tags, fixedTag, bindsWire } = port;
  if (fixedTag !== undefined) return { tags: tagRange(fixedTag), binds: true, inner: ALL_TAGS };
  if (tags && (!translatesAt(domain, port) || bindsWire)) return { tags, binds: true, inner: ALL_TAGS };
  return { tags: ALL_TAGS, binds: false, inner: tags ?? ALL_TAGS };
}

/** The rule for a new circuit, which gets neither a pre-built VLAN's tag nor one that is advertised as used. */
export function circuitRuleOf(domain: Domain, port: Port): TagRule {
  const { tags, binds, inner } = tagRuleOf(domain, port);
  const taken = uniteTags(translatesAt(domain, port) ? NO_TAGS : prebuiltTags(domain), port.usedTags ?? NO_TAGS);
  return { tags: subtractTags(tags, taken), binds, inner };
}

/** What a stretch's inner pools have in common, with one more port. Undefined once some set on the stretch binds. */
export function innerAfter(inner: TagSet | undefined, port: TagRule): TagSet | undefined {
  return port.binds || !inner ? undefined : intersectTags(inner, port.inner);
}

/** The tags that a stretch over these ports may carry. A stretch is pinned if a request states the tag at its end. */
export function allowedTags(ports: readonly TagRule[], isPinned = false): TagSet {
  const inner = ports.reduce(innerAfter, isPinned ? undefined : ALL_TAGS);
  return ports.reduce((tags, port) => intersectTags(tags, port.tags), inner ?? ALL_TAGS);
}
