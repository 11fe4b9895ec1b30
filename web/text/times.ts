const DAY = { month: 'short', day: 'numeric' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

const day = new Intl.DateTimeFormat(undefined, DAY);
const clock = new Intl.DateTimeFormat(undefined, CLOCK);
const moment = new Intl.DateTimeFormat(undefined, { ...DAY, ...CLOCK, second: '2-digit' });
const period = new Intl.DateTimeFormat(undefined, { year: 'numeric', ...DAY, ...CLOCK, timeZoneName: 'short' });

export const dayText = (time: number): string => day.format(time);
export const clockText = (time: number): string => clock.format(time);
export const momentText = (time: string): string => moment.format(Date.parse(time));

export const periodText = ({ start, end }: { start: string; end: string }): string =>
  period.formatRange(Date.parse(start), Date.parse(end));
