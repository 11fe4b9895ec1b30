import { DataFactory, type Quad_Object } from 'n3';
import { splitStp } from '../../model/stp.ts';
import { ALL_TAGS, formatTags, intersectTags, subtractTags } from '../../model/tags.ts';
import { literal, type Statements } from '../../ontology/graph-builder.ts';
import { readTags } from '../sparql/literals.ts';
import { asResource } from './quantities.ts';
import { partOf, type Rewrite } from './rewrite.ts';

const portNamed = (port: string): Quad_Object => asResource(DataFactory.literal(port));

/** Spells out each `PORT?vlan=TAGS` as the port and its tags. Tags that cannot be read stay, for a rule to report. */
export function expandTaggedPorts(edit: Rewrite): void {
  /** Where the end also states tags, it asks for those that are in both. */
  const tagsOf = (end: string, written: string): Statements => {
    const stated = edit.text(end, 'sv:tags');
    const [one, other] = [readTags(written), readTags(stated ?? 'any')];
    if (!one || !other) return { 'sv:tags': literal(written) };
    edit.dropAll(end, 'sv:tags');
    return { 'sv:tags': literal(formatTags(intersectTags(one, other))) };
  };
  edit.replace('sv:port', (end, { value }) => {
    const stp = splitStp(value);
    return stp && { 'sv:port': portNamed(stp.port), ...tagsOf(end, stp.tags) };
  });
  for (const quad of edit.uses('ethernet:Tagged-Ethernet')) {
    const stp = splitStp(quad.subject.id);
    if (!stp) continue;
    edit.drop(quad);
    edit.restate(stp.port, quad);
    edit.add(quad.object.id, tagsOf(quad.object.id, stp.tags));
  }

  const limit = (link: string, port: string, tags: string): Statements => ({
    'sv:portTags': edit.add(edit.fresh(partOf(link, 'port-tags')), {
      'sv:port': portNamed(port),
      'sv:tags': literal(tags),
    }),
  });
  edit.replace('sv:via', (link, { value }) => {
    const stp = splitStp(value);
    return stp && { 'sv:via': portNamed(stp.port), ...limit(link, stp.port, stp.tags) };
  });
  for (const { subject: link, object: list } of edit.uses('sv:route')) {
    const cells = new Set([list.id]);
    for (const cell of cells) {
      const stp = splitStp(edit.objects(cell, 'rdf:first')[0]?.value ?? '');
      if (stp) {
        edit.set(cell, { 'rdf:first': portNamed(stp.port) });
        edit.add(link.id, limit(link.id, stp.port, stp.tags));
      }
      cells.add(edit.resource(cell, 'rdf:rest') ?? cell);
    }
  }
  edit.replace('sv:avoid', (link, { value }) => {
    const stp = splitStp(value);
    const barred = stp && readTags(stp.tags);
    const others = barred && formatTags(subtractTags(ALL_TAGS, barred));
    if (others === '') return { 'sv:avoid': stp && portNamed(stp.port) };
    return stp && limit(link, stp.port, others ?? stp.tags);
  });
}
