import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededChance } from '../../../bench/measure.js';
import { Calendar } from '../../../leasing/calendar/calendar.ts';
import { earliestStart, latestEnd } from '../../../leasing/calendar/earliest.ts';
import { eachTag } from '../../../model/tags.ts';

const interval = fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 15 })).map(([start, n]) => ({ start, end: start + n }));
const holds = fc.array(
  fc.record({
    interval,
    amount: fc.integer({ min: 1, max: 5 }),
    tag: fc.integer({ min: 1, max: 8 }),
    kept: fc.boolean(),
  }),
  { maxLength: 40, size: 'max' },
);
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 4, numRuns: 400 });

const claimsOf = ({ amount, tag }) => [
  { measure: 'cores', on: 'pool', amount },
  { measure: 'tag', on: 'port', tag },
];

function calendarOf(all) {
  const calendar = new Calendar();
  for (const hold of all) calendar.hold(hold.interval, claimsOf(hold));
  for (const hold of all) if (!hold.kept) calendar.release(hold.interval, claimsOf(hold));
  return calendar;
}

const heldAt = (all, time) => all.filter(({ kept, interval }) => kept && interval.start <= time && time < interval.end);
const instantsOf = ({ start, end }) => Array.from({ length: end - start }, (_, offset) => start + offset);
const peakOf = (all, window) =>
  Math.max(0, ...instantsOf(window).map((time) => heldAt(all, time).reduce((sum, { amount }) => sum + amount, 0)));

describe('the calendar', () => {
  it('gives the peak and the tags of any window, as counting each instant does', () => {
    check(holds, interval, (all, window) => {
      const booked = calendarOf(all).during(window);
      const tags = new Set(instantsOf(window).flatMap((time) => heldAt(all, time).map(({ tag }) => tag)));
      expect(booked.amount('cores', 'pool')).toBe(peakOf(all, window));
      expect([...eachTag(booked.tags('port'))]).toEqual([...tags].sort());
    });
  });

  it('gives the same peaks with hundreds of holds on one resource', () => {
    const chance = seededChance(1);
    const random = (most) => Math.floor(chance() * most);
    const intervalOf = (longest, start = random(600)) => ({ start, end: start + 1 + random(longest) });
    const all = Array.from({ length: 500 }, () => ({ interval: intervalOf(60), amount: 1 + random(5), tag: 1 }));
    for (const hold of all) hold.kept = hold.interval.start < 200 || hold.interval.start > 350;
    const calendar = calendarOf(all);
    for (const window of Array.from({ length: 100 }, (_, n) => intervalOf(n % 2 ? 5 : 300)))
      expect(calendar.during(window).amount('cores', 'pool')).toBe(peakOf(all, window));
  });

  it('is empty once everything is released, even of fractions', () => {
    const all = [0.1, 0.2, 0.7].map((amount, start) => ({ interval: { start, end: 9 }, amount, tag: 1, kept: false }));
    const calendar = calendarOf(all);
    expect([...calendar.claimsDuring({ start: 0, end: Infinity })]).toEqual([]);
    expect(calendar.ends).toEqual([]);
  });

  it('finds the earliest start and the latest end that trying each instant finds', () => {
    check(holds, interval, fc.nat(12), (all, wanted, room) => {
      const fits = (window) => peakOf(all, window) <= room;
      const length = wanted.end - wanted.start;
      const start = instantsOf({ ...wanted, end: 99 }).find((time) => fits({ start: time, end: time + length }));
      expect(earliestStart(calendarOf(all).ends, wanted.start, length, fits)).toBe(start);
      const end = instantsOf(wanted).find((time) => !fits({ start: time, end: time + 1 }));
      expect(latestEnd(wanted, 1, fits)).toBe(end ?? wanted.end);
    });
  });

  it('finds the earliest start among 10,000 ends in a few dozen tries, and none for what never fits', () => {
    const all = Array.from({ length: 10_000 }, (_, n) => ({
      interval: { start: 0, end: 1 + n },
      amount: 1,
      tag: 1,
      kept: true,
    }));
    const calendar = calendarOf(all);
    let tries = 0;
    const fits = (window) => ++tries > 0 && calendar.during(window).amount('cores', 'pool') <= 2500;
    expect(earliestStart(calendar.ends, 0, 5000, fits)).toBe(7500);
    expect(tries).toBeLessThan(40);
    expect(earliestStart(calendar.ends, 0, 5, () => false)).toBeUndefined();
  });
});
