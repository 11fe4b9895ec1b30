import { locate } from '../validation/findings.ts';
import type { Document } from './document.ts';
import type { Extraction, GroupSource } from './extract-groups.ts';

/** A document that advertises domains, then its continuations. */
export type Members = readonly [head: Document, ...continuations: Document[]];

export interface Group extends Extraction {
  readonly members: Members;
}

export function sourceOf(members: Members): GroupSource {
  const [head] = members;
  return {
    name: head.description.name,
    domains: head.domains,
    keys: members.map(({ key }) => key),
    // A document from a cache is unpacked only if its triples are asked for.
    get graphs() {
      return members.length > 1 ? members.map(({ description }) => description.graph) : [head.graph];
    },
  };
}

/** Pairs each of the memberships with its extraction, whose findings get their files and lines. */
export function groupsFrom(memberships: readonly Members[], extractions: readonly Extraction[]): Group[] {
  return memberships.map((members, index) => {
    const { findings, ...extraction } = extractions[index] as Extraction;
    const descriptions = members.map(({ description }) => description);
    return { ...extraction, members, findings: findings.map((finding) => locate(finding, descriptions)) };
  });
}

export const areSameMembers = (a: Members, b: Members | undefined): boolean =>
  a.length === b?.length && a.every((member, index) => member === b[index]);
