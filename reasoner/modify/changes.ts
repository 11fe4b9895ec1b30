import type { Graph } from '../../ontology/description.ts';
import { iri, irisOf, PREFIXES, type TermName } from '../../ontology/terms.ts';
import { isDefinedTerm, vocabularyIndex } from '../../ontology/vocabulary.ts';
import type { Rewrite } from '../short-forms/rewrite.ts';
import { type Finding, violation } from '../validation/findings.ts';
import { didYouMean, shown } from '../validation/names.ts';
import type { Actions, Setting } from './actions.ts';
import { notInSlice } from './removals.ts';
import { Slice } from './slice.ts';

const TIMES = ['time:hasBeginning', 'time:hasEnd', 'time:hasDurationDescription'] as const;
/** These say what a link joins, so another value would make it another link. */
const ENDS = irisOf('sv:connects', 'sv:sharedTag', 'sv:firstEnd');

/** A link's bandwidth, and whatever the vocabulary has to constrain a link, can change while the link exists. */
export function changesInPlace(property: string): boolean {
  const isOfLinks = vocabularyIndex().resources(property, 'sv:appliesTo').includes(iri('topology:Link'));
  return property === iri('layer:bandwidth') || (isOfLinks && property.startsWith(PREFIXES.sv) && !ENDS.has(property));
}

/** The slice with the values that the changes set, and without those that they replace or unset. */
export function setValues(slice: Slice, modify: Rewrite, { settings, terms }: Actions, findings: Finding[]): Slice {
  if (settings.length + terms.length === 0) return slice;
  const replaced = new Set<string>();
  const claimed = new Set<string>();
  for (const setting of settings) {
    const { property, values } = setting;
    const isOfEnd = property === iri('sv:sends');
    const subject = (isOfEnd && endMeant(slice, modify, setting)) || setting.subject;
    const key = `${subject} ${property}`;
    const isEnd = slice.linksAt(subject).length > 0;
    if (!slice.elements.has(subject) && !isEnd) notInSlice(subject, slice, findings);
    else if (isOfEnd && !isEnd) {
      const message = `Say which end of ${shown(subject)} sends that much, by its "node" or its "port".`;
      findings.push(violation('bad-change', subject, message));
    } else if (!isDefinedTerm(property)) {
      const hint = didYouMean(property, vocabularyIndex().subjects().filter(changesInPlace));
      findings.push(violation('cannot-change', subject, `A link has no ${shown(property)} to unset.${hint}`));
    } else if (!isOfEnd && !(slice.isLink(subject) && changesInPlace(property))) {
      const message = `${shown(property)} of ${shown(subject)} cannot change in place. Only a link's bandwidth and constraints can.`;
      findings.push(violation('cannot-change', subject, message));
    } else if (claimed.has(key)) {
      findings.push(violation('bad-change', subject, `${shown(property)} of ${shown(subject)} is changed twice.`));
    } else {
      for (const quad of slice.about(subject).filter(({ predicate }) => predicate.id === property)) {
        slice.drop(quad);
        if (quad.object.termType === 'BlankNode') replaced.add(quad.object.id);
      }
      for (const quad of values) slice.restate(subject, quad);
    }
    claimed.add(key);
  }
  for (const { subject: change } of modify.uses('request:hasTerm')) {
    const subject = modify.resources(change.id, 'modify:modifySubject').find((id) => slice.elements.has(id));
    if (subject === undefined) continue;
    const message = `${shown(subject)} has no term of its own. Give the times with no subject, to move the slice.`;
    findings.push(violation('bad-change', subject, message));
  }
  const [term, other] = terms;
  if (other) findings.push(violation('bad-change', other, 'The term is changed twice.'));
  return new Slice(term ? withTimesOf(term, slice, modify, replaced) : slice.without(replaced));
}

/** The one interface of the subject that is at the node or port which the change names. */
function endMeant(slice: Slice, modify: Rewrite, { change, subject }: Setting): string | undefined {
  const place = modify.text(change, 'sv:at') ?? modify.text(change, 'sv:port');
  const isMeant = (end: string): boolean =>
    place === undefined || [end, slice.portAt(end), ...slice.nodesAt(end)].includes(place);
  const [end, other] = slice.interfacesOf(subject).filter(isMeant);
  return other === undefined ? end : undefined;
}

/** The old times all go. They no longer say when the slice runs, since renewals leave the request alone. */
function withTimesOf(term: string, slice: Slice, modify: Rewrite, replaced: Set<string>): Graph {
  const old = slice.resource(slice.reservation, 'request:hasTerm');
  const id = old ?? slice.add(slice.fresh(`${slice.reservation}/term`), { 'rdf:type': iri('time:Interval') });
  if (!old) slice.add(slice.reservation, { 'request:hasTerm': id });
  const copy = (property: TermName, from: string): void => {
    const to = slice.fresh(`${id}/${property.slice('time:'.length)}`);
    slice.add(id, { [property]: to });
    for (const quad of modify.about(from)) slice.restate(to, quad);
  };
  for (const property of TIMES) {
    for (const time of slice.resources(old, property)) replaced.add(time);
    for (const time of modify.resources(term, property)) copy(property, time);
  }
  return slice.without(replaced);
}
