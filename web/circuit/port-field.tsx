import type { JSX } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import { type Federation, isEdgePort } from '../federation/federation.ts';
import { freeBandwidthText } from '../federation/port-rows.tsx';
import { Badge, Name } from '../parts/marks.tsx';
import { Picker } from '../parts/picker.tsx';
import { numberText } from '../text/amounts.ts';

const MOST_OFFERED = 50;

interface Props {
  readonly label: string;
  readonly value: string;
  readonly federation: Federation;
  /** Only the active field offers ports. */
  readonly isActive: boolean;
  /** The domain whose ports to offer, in place of those that match the value. */
  readonly within?: string;
  readonly onFocus: () => void;
  readonly onType: (text: string) => void;
  readonly onPick: (name: string) => void;
}

/** A port's name, with the edge ports that it could be. The arrow keys move among them, and Enter takes one. */
export function PortField({ label, value, federation, isActive, within, onFocus, onType, onPick }: Props): JSX.Element {
  const id = useId();
  const [marked, setMarked] = useState<string>();
  const isOpen = isActive && (within !== undefined || !federation.portNamed(value));
  const found = useMemo(
    () => (isOpen ? (federation.domain(within)?.ports ?? federation.findPorts(value)).filter(isEdgePort) : []),
    [isOpen, federation, within, value],
  );
  const offered = found.slice(0, MOST_OFFERED);
  const position = Math.max(
    0,
    offered.findIndex((port) => port.id === marked),
  );

  function onKey(event: KeyboardEvent): void {
    const stride = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    const port = offered[position + (stride ?? Number.NaN)];
    if (!port) return;
    event.preventDefault();
    if (stride === 0) onPick(port.name);
    else setMarked(port.id);
  }

  return (
    <>
      <label class="field" for={id}>
        {label}
        <input
          id={id}
          value={value}
          placeholder="Search, or pick on the map"
          autocomplete="off"
          spellcheck={false}
          onFocus={onFocus}
          onKeyDown={onKey}
          onInput={({ currentTarget }) => onType(currentTarget.value)}
        />
      </label>
      {isOpen && (
        <div class="offered">
          <Picker
            label={`Ports for ${label}`}
            items={offered}
            selected={offered[position]?.id}
            onSelect={setMarked}
            onChoose={({ name }) => onPick(name)}
          >
            {(port) => {
              const trouble = federation.troubleAmong([port]);
              return (
                <>
                  <Name of={port.name} />
                  {trouble ? (
                    <Badge state={trouble} />
                  ) : (
                    <span class="note">{port.free.circuits > 0 ? freeBandwidthText(port) : 'no tag is free now'}</span>
                  )}
                </>
              );
            }}
          </Picker>
          {found.length === 0 && (
            <p class="note">{within ? `${federation.nameOf(within)} has no edge port.` : 'No edge port matches.'}</p>
          )}
          {found.length > offered.length && <p class="note">Type to search all {numberText(found.length)}.</p>}
        </div>
      )}
    </>
  );
}
