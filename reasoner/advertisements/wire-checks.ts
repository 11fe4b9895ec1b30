import type { Domain, Port } from '../../model/domain.ts';
import { ALL_TAGS, formatTags, intersectTags, type TagSet, tagRange } from '../../model/tags.ts';
import { caution, type Finding } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

export interface OwnedPort {
  readonly domain: Domain;
  readonly port: Port;
}

/** What is wrong with the links that a domain states, given the ports of the whole federation. */
export function wireFindings(domain: Domain, findPort: (id: string) => OwnedPort | undefined): Finding[] {
  return domain.ports.flatMap((port) =>
    port.linkTo.flatMap((farId) => {
      const fault = faultOf({ domain, port }, farId, findPort(farId));
      if (!fault) return [];
      const [code, problem] = fault;
      return {
        ...caution(code, port.id, `${shown(port.id)} of ${domain.name} ${problem}`),
        domain: domain.id,
        port: port.id,
      };
    }),
  );
}

function faultOf(
  near: OwnedPort,
  farId: string,
  far: OwnedPort | undefined,
): [code: string, problem: string] | undefined {
  if (!far) return ['dangling-link', `links to <${farId}>, which no advertisement has as a port.`];
  const target = `links to ${shown(farId)} of ${far.domain.name}`;
  if (!far.port.linkTo.includes(near.port.id)) {
    return ['one-sided-link', `${target}, which does not link back, so nothing is routed over it.`];
  }
  const [here, there] = [bindingTags(near), bindingTags(far)];
  if (intersectTags(here, there).length === 0) {
    return [
      'no-common-tag',
      `${target}, but this end allows ${formatTags(here) || 'no tag'} and that end ${formatTags(there) || 'no tag'}.`,
    ];
  }
  const picksOwn = ({ domain }: OwnedPort): boolean => !domain.acceptsLabels && !domain.translates;
  return picksOwn(near) && picksOwn(far)
    ? ['two-producers', `${target}, but each picks its own tags and neither translates.`]
    : undefined;
}

function bindingTags({ domain, port }: OwnedPort): TagSet {
  if (port.fixedTag !== undefined) return tagRange(port.fixedTag);
  return (!domain.translates || port.bindsWire ? port.tags : undefined) ?? ALL_TAGS;
}
