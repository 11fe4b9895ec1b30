import { listed, localName } from '../../model/names.ts';
import type { Reason } from '../../model/reason.ts';
import type { DeadEnd } from '../search/answer.ts';

/** Why a link with three or more ends has no tree. */
export function noTree({ link, cause }: Omit<DeadEnd & { kind: 'link' }, 'kind'>): Reason {
  const { id: element, constraints } = link.requested;
  const opening = `${localName(element)} has more than two ends in different places`;
  if (cause === 'protected')
    return {
      code: 'protected-tree',
      message: `${opening}, and only a single path can have a backup.`,
      element,
      retryable: false,
    };
  if (cause === 'no-branch')
    return {
      code: 'no-multipoint-domain',
      message: `${opening}, but no domain that it can reach offers multipoint.`,
      element,
    };
  const asked = (['via', 'avoid', 'maxHops', 'maxLatency', 'tags', 'portTags'] as const).filter(
    (key) => constraints[key] !== undefined,
  );
  const limits = asked.length > 0 ? `, within its ${listed(asked)}` : '';
  const causes = 'Each of its paths needs a tag and bandwidth of its own, even where two cross the same wire.';
  return {
    code: 'no-tree',
    message: `No tree joins all the ends of ${localName(element)}${limits}. ${causes}`,
    element,
  };
}
