import { sortedSet } from '../../model/collections.ts';
import type { Description, Graph } from '../../ontology/description.ts';
import { iri } from '../../ontology/terms.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { writeTurtle } from '../../ontology/write.ts';
import { DOCUMENTS, type RspecKind, STATEMENTS } from './documents.ts';
import { create, type Draft } from './mapping/draft.ts';
import { remainderOf } from './mapping/parts.ts';
import { Writing } from './mapping/writing.ts';
import { RSPEC } from './namespaces.ts';
import { setNdlName } from './request/identity.ts';
import { spelledOut } from './request/spelled-out.ts';

const DEFAULT_BASE = 'selvedge:/request#';

/** The resources that stand for whole RSpecs of a kind. */
export function documentsIn(graph: Graph, kind: RspecKind): string[] {
  const [type, wanted] = [iri('rdf:type'), iri(DOCUMENTS[kind].types[0])];
  const typed = graph.filter(({ predicate, object }) => object.id === wanted && predicate.id === type);
  return sortedSet(typed.map(({ subject }) => subject.id));
}

/** The RSpec that the mapping gives for a graph, with the record of what it used. */
export function draftRspec({ name, graph }: Description, kind: RspecKind): { rspec: Draft; writing: Writing } {
  const [id, ...others] = documentsIn(graph, kind);
  if (id === undefined || others.length > 0) {
    throw new UnreadableError(name, `an RSpec holds one ${kind}, and this has ${id ? others.length + 1 : 'none'}`);
  }
  const base = id.includes('#') ? id.slice(0, id.indexOf('#') + 1) : id.startsWith('_:') ? DEFAULT_BASE : `${id}#`;
  const isAdvertisement = kind === 'advertisement';
  const writing = new Writing(name, isAdvertisement ? graph : spelledOut(graph, id), base);
  const rspec = remainderOf(create({ uri: RSPEC }, 'rspec'), id, writing);
  for (const type of DOCUMENTS[kind].types) writing.takeType(id, type);
  DOCUMENTS[kind].rules.write(rspec, id, writing);
  if (!isAdvertisement) {
    setNdlName(rspec, 'iri', id === base || id.startsWith('_:') ? undefined : writing.shorten(id));
    setNdlName(rspec, 'base', base === DEFAULT_BASE ? undefined : base);
  }
  rspec.attributes = { type: kind, ...rspec.attributes };
  return { rspec, writing };
}

/** As `draftRspec`, with every triple that found no place carried along. */
export function draftWholeRspec(description: Description, kind: 'request' | 'manifest'): Draft {
  const { rspec, writing } = draftRspec(description, kind);
  const rest = writing.untaken();
  if (rest.length > 0) rspec.children.push(create(rspec, STATEMENTS, {}, [`\n${writeTurtle(rest)}`]));
  return rspec;
}
