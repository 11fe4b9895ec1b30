import { through, within } from '../mapping/rule.ts';
import { attribute, BOOLEAN, INSTANT, NUMBER } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';

const UNITS = ['days', 'hours', 'minutes', 'seconds'] as const;

export const TERM = within(
  [SELVEDGE, 'term'],
  [
    through('request:hasTerm', 'time:Interval', [
      through('time:hasBeginning', 'time:Instant', [attribute('start', 'time:inXSDDateTime', INSTANT)]),
      through('time:hasEnd', 'time:Instant', [attribute('end', 'time:inXSDDateTime', INSTANT)]),
      through(
        'time:hasDurationDescription',
        'time:DurationDescription',
        UNITS.map((unit) => attribute(unit, `time:${unit}`, NUMBER)),
      ),
    ]),
    attribute('best_effort', 'sv:bestEffort', BOOLEAN),
    attribute('preemptible', 'sv:preemptible', BOOLEAN),
  ],
);
