import type { Quad } from 'n3';
import { sortedSet } from '../../model/collections.ts';
import { isUnfollowed } from '../inference/own-terms.ts';
import { isOwnTerm } from '../inference/schema.ts';
import { MAX_SUGGESTIONS } from '../validation/apply-rules.ts';
import { caution, type Finding, locate, violation } from '../validation/findings.ts';
import { didYouMean, namespaceOf, shown } from '../validation/names.ts';
import type { Document } from './document.ts';
import type { Group } from './group.ts';
import { isAboutTerms, isLabel } from './notes.ts';

const subjectOf = ({ key, graph }: Document): string => graph[0]?.subject.id ?? key;

/** Why a document cannot be published as an advertisement. */
export function kindErrors(document: Document): Finding[] {
  const { key, description, kind, domains } = document;
  const error = (code: string, message: string): Finding[] => [
    locate(violation(code, subjectOf(document), message), [description]),
  ];
  if (kind !== 'advertisement') {
    const what = kind
      ? `a ${kind === 'modify' ? 'modify request' : kind}`
      : 'not NDL-OWL, and says nothing of any advertised domain, port or host';
    return error('not-an-advertisement', `${key} is not an advertisement: it is ${what}.`);
  }
  return domains.some((id) => id.startsWith('_:')) ? error('unnamed-domain', `A domain in ${key} has no IRI.`) : [];
}

/** What has no effect in a document that defines no domain. It is in the `groups`, and `domains` are all that exist. */
export function continuationWarnings(
  document: Document,
  groups: readonly Group[],
  domains: readonly string[],
): Finding[] {
  const unjoined = groups.length === 0 ? strayWarnings(document) : unreadNotes(document, groups, domains);
  return unjoined.concat(unfollowedAxioms(document)).map((finding) => locate(finding, [document.description]));
}

/** A file of terms alone is in order before anything uses them. */
function strayWarnings(document: Document): Finding[] {
  if (document.graph.every(isAboutTerms)) return [];
  const message = `${document.key} has no domain with a domain:hasService, and continues none that is published. It is kept until one is.`;
  return [caution('no-domain', subjectOf(document), message)];
}

/** A document of notes is read in parts, so a mistyped name in it would otherwise go unnoticed. */
function unreadNotes(document: Document, groups: readonly Group[], domains: readonly string[]): Finding[] {
  const parts = groups.flatMap(({ members }) => members.filter(({ whole }) => whole === document));
  if (parts.length === 0) return [];
  const read = new Set(parts.flatMap(({ graph }) => graph));
  // A user's own terms may describe anything, such as a city. Only a name in a provider's namespace is likely a slip.
  const namespaces = new Set(domains.map(namespaceOf));
  const matters = (quad: Quad): boolean =>
    isLabel(quad) ? !isAboutTerms(quad) && namespaces.has(namespaceOf(quad.subject.id)) : !isUnfollowed(quad);
  const unread = document.description.graph.filter(
    (quad) => !read.has(quad) && quad.subject.termType === 'NamedNode' && matters(quad),
  );
  return sortedSet(unread.map(({ subject }) => subject.id)).map((id, index) => {
    const hint = index < MAX_SUGGESTIONS ? didYouMean(id, domains) : '';
    return caution(
      'no-domain',
      id,
      `${document.key} adds to ${shown(id)}, which no advertisement has. That is kept until one does.${hint}`,
    );
  });
}

/** A class that OWL would fill, and Selvedge does not, would be avoided only in part. */
function unfollowedAxioms({ graph }: Document): Finding[] {
  return graph
    .filter((quad) => isUnfollowed(quad) && quad.subject.termType === 'NamedNode' && isOwnTerm(quad.subject.id))
    .map(({ subject: { id } }) => {
      const message = `${shown(id)} is defined by an OWL expression, which has no effect. Derive it with a CONSTRUCT rule.`;
      return caution('ignored-property', id, message);
    });
}
