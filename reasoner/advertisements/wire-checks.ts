import { tagRuleOf } from '../../model/allowed-tags.ts';
import { formatTags, intersectTags } from '../../model/tags.ts';
import type { OwnedPort, Wiring } from '../../model/wiring.ts';
import { isOpenEnd } from '../../model/wiring.ts';
import { caution, type Finding } from '../validation/findings.ts';
import { shown } from '../validation/names.ts';

/** What is wrong with the links that a port states, given the ports of the whole federation. */
export function wireFindings(near: OwnedPort, wiring: Wiring<OwnedPort>): Finding[] {
  const {
    advertised: { id, linkTo },
    domain,
  } = near;
  return linkTo.flatMap((name) => {
    const [code, problem] = faultOf(near, name, wiring) ?? [];
    return code
      ? { ...caution(code, id, `${shown(id)} of ${domain.name} ${problem}`), domain: domain.id, port: id }
      : [];
  });
}

function faultOf(
  near: OwnedPort,
  name: string,
  wiring: Wiring<OwnedPort>,
): [code: string, problem: string] | undefined {
  const far = wiring.named(name);
  if (!far && isOpenEnd(name)) return undefined;
  if (!far) return ['dangling-link', `links to <${name}>, which no advertisement has as a port.`];
  const target = `links to ${shown(name)} of ${far.domain.name}`;
  if (!wiring.isWire(near, far))
    return ['one-sided-link', `${target}, which does not link back, so nothing is routed over it.`];
  const [here, there] = [tagRuleOf(near.domain, near.advertised).tags, tagRuleOf(far.domain, far.advertised).tags];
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
