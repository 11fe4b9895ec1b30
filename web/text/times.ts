const DAY = { month: 'short', day: 'numeric' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

const day = new Intl.DateTimeFormat(undefined, DAY);
const clock = new Intl.DateTimeFormat(undefined, CLOCK);
const moment = new Intl.DateTimeFormat(undefined, { ...DAY, ...CLOCK, second: '2-digit' });
const period = new Intl.DateTimeFormat(undefined, { year: 'numeric', ...DAY, ...CLOCK, timeZoneName: 'short' });

export const dayText = (time: number): string => day.format(time);
export const clockText = (time: number): string => clock.format(time);
export const momentText = (time: string): string => moment.format(Date.parse(time));

export const periodText = ({ start, end }: Interval): string =>
  end === undefined ? `since ${timeText(start)}` : period.formatRange(Date.parse(start), Date.parse(end));

const timeText = (time: string): string => period.format(Date.parse(time));

export const zoneText = (): string => period.formatToParts().find(({ type }) => type === 'timeZoneName')?.value ?? '';

/** A message of the server's, with its times on the reader's own clock. */
export const withLocalTimes = (message: string): string =>
  message.replace(/\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g, (time) =>
    Number.isNaN(Date.parse(time)) ? time : timeText(time),
  );

/** Some time, which may have no end yet. */
export interface Interval {
  readonly start: string;
  readonly end?: string;
}
