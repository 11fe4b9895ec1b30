import { addTo } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import { memberId } from '../../model/request.ts';
import type { Graph } from '../../ontology/description.ts';
import { renamed } from '../short-forms/blank-names.ts';
import { Rewrite } from '../short-forms/rewrite.ts';
import { caution, type Finding } from '../validation/findings.ts';
import type { Slice } from './slice.ts';

const REFERENCES = [
  'modify:modifySubject',
  'modify:modifyElement',
  'modify:removeElement',
  'request:dependOn',
  'sv:connects',
  'sv:at',
] as const;
const ADDITIONS = ['modify:addElement', 'collections:element', 'sv:node', 'sv:volume', 'sv:link'] as const;

/**
 * ORCA matches existing elements by local name, and real modify requests name them in another namespace. A name that
 * the slice lacks is taken as the slice's only element with that local name.
 */
export function resolveNamesakes(modify: Graph, slice: Slice, findings: Finding[]): Graph {
  const index = new Rewrite(modify);
  const byName = new Map<string, string[]>();
  for (const id of slice.elements) addTo(byName, localName(id), id);
  const onlyOne = (name: string): string | undefined =>
    byName.get(name)?.length === 1 ? byName.get(name)?.[0] : undefined;
  const added = new Set(ADDITIONS.flatMap((property) => index.uses(property)).map(({ object }) => object.id));
  const names = new Map<string, string>();
  for (const { object } of REFERENCES.flatMap((property) => index.uses(property))) {
    const { id } = object;
    if (object.termType !== 'NamedNode' || slice.elements.has(id) || added.has(id) || names.has(id)) continue;
    const [, groupName = '', number] = /^(.*)\/(\d+)$/.exec(localName(id)) ?? [];
    const group = onlyOne(groupName);
    const meant = onlyOne(localName(id)) ?? (group && number && memberId(group, number));
    if (!meant || meant === id) continue;
    names.set(id, meant);
    findings.push(caution('matched-by-name', id, `The slice has no <${id}>, so <${meant}> is taken to be meant.`));
  }
  return renamed(modify, names);
}
