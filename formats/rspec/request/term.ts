import { through, within } from '../mapping/rule.ts';
import { attribute, BOOLEAN, INSTANT, NUMBER } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';

/** The parts of a duration. */
export const SECONDS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 } as const;

export const TERM = within(
  [SELVEDGE, 'term'],
  [
    through('request:hasTerm', 'time:Interval', [
      through('time:hasBeginning', 'time:Instant', [attribute('start', 'time:inXSDDateTime', INSTANT)]),
      through('time:hasEnd', 'time:Instant', [attribute('end', 'time:inXSDDateTime', INSTANT)]),
      through(
        'time:hasDurationDescription',
        'time:DurationDescription',
        Object.keys(SECONDS).map((unit) => attribute(unit, `time:${unit}`, NUMBER)),
      ),
    ]),
    attribute('best_effort', 'sv:bestEffort', BOOLEAN),
    attribute('preemptible', 'sv:preemptible', BOOLEAN),
    attribute('auto_renew', 'sv:autoRenew', BOOLEAN),
    attribute('movable', 'sv:movable', BOOLEAN),
  ],
);
