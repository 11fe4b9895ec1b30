import type { Journal } from '../broker/journal.ts';
import type { Reader } from '../ledger/reader.ts';
import type { Roster } from '../records.ts';

/** A heartbeat is stored with this much to spare, so that a busy controller's polls are not all writes. */
const SPARE = 0.2;

export async function readRoster(reader: Reader): Promise<Roster> {
  return (await reader.get('roster', 'controllers')) ?? { present: [], departures: 0 };
}

export function isPresent({ present }: Roster, controller: string | undefined, now: number): boolean {
  return present.some(({ name, until }) => name === controller && until > now);
}

/** Keeps the controller present for at least that many milliseconds. */
export async function attend(journal: Journal, name: string, milliseconds: number): Promise<Roster> {
  const roster = await readRoster(journal.reader);
  const now = journal.now();
  if (isPresent(roster, name, now + milliseconds) && roster.present.every(({ until }) => until > now)) return roster;
  return rewrite(journal, name, milliseconds * (1 + SPARE));
}

export async function depart(journal: Journal, name: string): Promise<void> {
  await rewrite(journal, name, 0);
}

function rewrite(journal: Journal, name: string, milliseconds: number): Promise<Roster> {
  return journal.write((draft, old: Roster) => {
    const { now } = draft.scheduler;
    const all = [...old.present.filter((other) => other.name !== name), { name, until: now + milliseconds }];
    const present = all.filter(({ until }) => until > now);
    const roster = { present, departures: old.departures + all.length - present.length };
    draft.set('roster', 'controllers', roster);
    return roster;
  }, readRoster);
}
