import type { JSX } from 'preact';
import { zoneText } from '../text/times.ts';

/** As a `datetime-local` field holds it. */
function localText(time: string | undefined): string {
  const date = new Date(time ?? Number.NaN);
  const sameClock = new Date(0);
  sameClock.setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate());
  sameClock.setUTCHours(date.getHours(), date.getMinutes());
  return sameClock.toJSON()?.slice(0, 16) ?? '';
}

interface TimeProps {
  readonly label: string;
  /** In RFC 3339 form. Undefined while the field is empty or half filled in. */
  readonly value: string | undefined;
  readonly onChange: (time: string | undefined) => void;
}

/** A date and time on the reader's own clock. */
export function TimeField({ label, value, onChange }: TimeProps): JSX.Element {
  return (
    <label class="field">
      <span>
        {label} <span class="note">{zoneText()}</span>
      </span>
      <input
        type="datetime-local"
        aria-label={label}
        max="9999-12-31T23:59"
        value={localText(value)}
        onInput={({ currentTarget }) => onChange(new Date(currentTarget.value).toJSON()?.replace('.000', ''))}
      />
    </label>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly value: string;
  /** The words for each value. */
  readonly choices: Readonly<Record<string, string>>;
  readonly onChange: (value: string) => void;
}

/** A value that is not among the choices is shown as it is. */
export function ChoiceField({ label, value, choices, onChange }: ChoiceProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {Object.entries({ ...choices, [value]: choices[value] ?? value }).map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TextProps {
  readonly label: string;
  readonly value: string;
  /** For a screen reader, where the label alone does not tell it from others. */
  readonly name?: string;
  readonly hint?: string;
  readonly onChange: (text: string) => void;
}

export function TextField({ label, name, value, hint, onChange }: TextProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        aria-label={name}
        value={value}
        placeholder={hint}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </label>
  );
}
