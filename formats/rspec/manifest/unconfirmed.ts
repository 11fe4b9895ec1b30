import { addTo } from '../../../model/collections.ts';
import type { Plan } from '../../../model/plan.ts';
import { create, type Draft, type Name, replace } from '../mapping/draft.ts';
import { SELVEDGE } from '../namespaces.ts';
import { demandsOf } from '../request/demands.ts';

const UNCONFIRMED: Name = [SELVEDGE, 'unconfirmed'];

/** A manifest shows what was granted. So it only names the demands that the plan passes on with a warning. */
export function withdrawUnconfirmed(
  { nodes, links, warnings }: Plan,
  elementOf: (id: string) => Draft | undefined,
  reservation: string,
): void {
  const unconfirmed = new Map<string, string[]>();
  for (const { code, element, needed } of warnings)
    if (code === 'passed-to-handler') addTo(unconfirmed, element, `${needed}`);
  const placed: { id: string; group?: string }[] = [...nodes, ...links, { id: reservation }];
  for (const { id, group = id } of placed) {
    const [xml, names = []] = [elementOf(id), unconfirmed.get(group)];
    if (!xml) continue;
    if (names.length > 0) for (const demand of demandsOf(xml)) if (names.includes(demand.name)) demand.withdraw?.();
    replace(xml, UNCONFIRMED, []);
    xml.children.push(...names.map((name) => create(xml, UNCONFIRMED, { name })));
  }
}
