import type { Broker } from '../../leasing/broker.ts';
import type { Reader } from '../../leasing/ledger/reader.ts';

/** The controllers at work. One heartbeat keeps all of a controller's claims, however many slices it has. */
export interface Roster {
  readonly present: readonly { readonly name: string; readonly until: number }[];
  /** Rises when one leaves or falls silent, which tells the others to look for its slices. */
  readonly departures: number;
}

/** A heartbeat is stored with this much to spare, so that a busy controller's polls are not all writes. */
const SPARE = 0.2;

export async function readRoster(reader: Reader): Promise<Roster> {
  return (await reader.get<Roster>('roster', 'controllers')) ?? { present: [], departures: 0 };
}

export function isPresent({ present }: Roster, controller: string | undefined, now: number): boolean {
  return present.some(({ name, until }) => name === controller && until > now);
}

/** Keeps the controller present for at least that many milliseconds. */
export async function attend(broker: Broker, name: string, milliseconds: number): Promise<Roster> {
  const roster = await readRoster(broker.journal.options.ledger);
  const now = broker.now();
  if (isPresent(roster, name, now + milliseconds) && roster.present.every(({ until }) => until > now)) return roster;
  return rewrite(broker, name, milliseconds * (1 + SPARE));
}

export async function depart(broker: Broker, name: string): Promise<void> {
  await rewrite(broker, name, 0);
}

function rewrite(broker: Broker, name: string, milliseconds: number): Promise<Roster> {
  return broker.journal.write((draft, old: Roster) => {
    const { now } = draft.turn;
    const all = [...old.present.filter((other) => other.name !== name), { name, until: now + milliseconds }];
    const present = all.filter(({ until }) => until > now);
    const roster = { present, departures: old.departures + all.length - present.length };
    draft.set('roster', 'controllers', roster);
    return roster;
  }, readRoster);
}
