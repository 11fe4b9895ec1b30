import { addTo, sortedSet } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import type { Plan } from '../../model/plan.ts';
import type { Reason } from '../../model/reason.ts';
import { portsWithSettings, type Request } from '../../model/request.ts';
import type { Substrate } from '../substrate.ts';

/** A warning for each kind of setting on an element, unless every domain that it goes to advertises that it applies it. */
export function settingWarnings(
  substrate: Substrate,
  request: Request,
  { nodes, links }: Pick<Plan, 'nodes' | 'links'>,
): Reason[] {
  const { id: whole, settings = [] } = request;
  if (settings.length === 0) return [];
  const domains = new Map<string, string[]>();
  const place = (element: string, domain: string): void => {
    for (const holder of [element, whole]) addTo(domains, holder, domain);
  };
  for (const { id, group, domain } of nodes) place(group ?? id, domain);
  const ports = portsWithSettings(request);
  for (const { id, paths } of links) {
    for (const { domain } of paths.flat()) for (const element of [id, ...(ports[id] ?? [])]) place(element, domain);
  }

  const distinct = new Map(settings.map((setting) => [`${setting.element} ${setting.name}`, setting]));
  return [...distinct.values()].flatMap(({ element, name }) => {
    const placed = sortedSet(domains.get(element) ?? []).map((id) => substrate.domainOf(id));
    const silent = placed.find((domain) => !domain?.applies?.includes(name));
    if (!silent && placed.length > 0) return [];
    const asker = element === whole ? 'The request' : localName(element);
    const message = `${asker} asks for ${name}, which only a provider can give. It is passed to the handler, but ${silent?.name ?? 'no domain'} ${silent ? 'does not advertise' : 'advertises'} that it can.`;
    return { code: 'passed-to-handler', message, element, needed: name, ...(silent && { domain: silent.id }) };
  });
}
