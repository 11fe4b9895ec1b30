import { expect, it } from 'vitest';
import { readTime, statesTimeZone } from '../../model/scalars.ts';

it.each([
  ['2030-01-31T09:00:00Z', true],
  ['2030-01-31t10:00:00.000+01:00', true],
  [' 2030-01-31 04:00:00 -0500 ', true],
  ['2030-01-31T09:00', false],
  ['20300131T09:00:00', false],
])('reads the time %s', (text, isZoned) => {
  expect(readTime(text)).toEqual(new Date('2030-01-31T09:00:00Z'));
  expect(statesTimeZone(text)).toBe(isZoned);
});

it('takes a date alone for its midnight in UTC, with no zone stated', () => {
  expect([readTime('2030-01-31'), statesTimeZone('2030-01-31')]).toEqual([new Date('2030-01-31T00:00:00Z'), false]);
});

it.each(['', 'tomorrow', '2030-01', '2030-02-30T09:00:00Z', '2030-13-01T09:00:00Z', '2030-01-31T25:00:00Z'])(
  'takes "%s" for no time',
  (text) => expect(readTime(text)).toBeUndefined(),
);
