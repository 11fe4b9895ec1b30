/** RFC 3339, or ORCA's `2015-10-06 14:36:02 +0000`. With no zone it is UTC. Undefined if the text is no time. */
export function timeOf(text: string): Date | undefined {
  const [, day = '', clock, zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|[+-]\d\d:?\d\d)?$/i.exec(text.trim()) ?? [];
  const time = new Date(`${day}T${clock}${zone}`);
  // A date such as 31 February would otherwise run on into March.
  return !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day) ? time : undefined;
}
