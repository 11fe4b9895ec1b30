import type { JSONPath } from 'jsonc-parser';
import type { JSX } from 'preact';
import type { Federation } from '../federation/federation.ts';
import { ChoiceField, TextField, TimeField } from '../parts/fields.tsx';
import { textIn, withField } from '../text/json.ts';
import { decoded } from '../text/names.ts';
import { type Circuit, withPort, withTerm } from './circuit.ts';
import { PortField } from './port-field.tsx';

const PROTECTIONS = {
  '': 'None',
  WireDisjoint: 'Backup on other wires',
  DomainDisjoint: 'Backup in other domains',
  RiskDisjoint: 'Backup with no shared risk',
};
const PREFERENCES = { '': 'Least cost', latency: 'Least latency' };

/** The end that is being chosen, and the domain that was picked for it on the map. */
export interface Choosing {
  readonly end: number;
  readonly domain?: string;
}

interface Props {
  readonly text: string;
  readonly circuit: Circuit;
  readonly federation: Federation;
  readonly choosing: Choosing;
  readonly onChoosing: (choosing: Choosing) => void;
  readonly onPick: (end: number, port: string) => void;
  readonly onEdit: (text: string) => void;
}

const endName = (index: number): string => ['From', 'To'][index] ?? `End ${index + 1}`;

export function CircuitForm({ text, circuit, federation, choosing, onChoosing, onPick, onEdit }: Props): JSX.Element {
  const { request, link, ends, path } = circuit;
  const set = (place: JSONPath) => (value: unknown) => onEdit(withField(text, [...path, ...place], value));
  const [start, end] = [request.start, request.end].map((time) => textIn(time) || undefined);
  return (
    <div class="scroll padded circuit-form">
      {ends.map(({ port, tags }, index) => (
        <div key={index} class="end">
          <PortField
            label={endName(index)}
            value={textIn(port)}
            isActive={index === choosing.end}
            within={choosing.domain}
            federation={federation}
            onFocus={() => index === choosing.end || onChoosing({ end: index })}
            onType={(name) => onEdit(withPort(text, circuit, index, name))}
            onPick={(name) => onPick(index, name)}
          />
          <TextField
            label="Tag"
            name={`${endName(index)} tag`}
            hint="any"
            value={textIn(tags)}
            onChange={set(['connects', index, 'tags'])}
          />
        </div>
      ))}
      <p>
        <button type="button" class="link" onClick={() => set(['connects'])([...ends, { port: '' }])}>
          Add an end
        </button>{' '}
        {ends.length > 2 && (
          <button type="button" class="link" onClick={() => set(['connects'])(ends.slice(0, -1))}>
            Remove the last
          </button>
        )}
      </p>
      <div class="form">
        <TextField
          label="Bandwidth"
          hint="Such as 1 Gbit/s"
          value={textIn(link.bandwidth)}
          onChange={set(['bandwidth'])}
        />
        <ChoiceField label="Protection" value={textIn(link.backup)} choices={PROTECTIONS} onChange={set(['backup'])} />
        <TimeField label="Start" value={start} onChange={(time) => onEdit(withTerm(text, time, end))} />
        <TimeField label="End" value={end} onChange={(time) => onEdit(withTerm(text, start, time))} />
        <TextField
          label="Name"
          value={decoded(textIn(request.id).replace(/^#/, ''))}
          onChange={(name) => onEdit(withField(text, ['id'], name && `#${encodeURIComponent(name)}`))}
        />
        <ChoiceField label="Route" value={textIn(link.minimize)} choices={PREFERENCES} onChange={set(['minimize'])} />
      </div>
      <p class="note">With no start it begins now, and with no end it lasts a day.</p>
    </div>
  );
}
