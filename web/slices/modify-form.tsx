import type { JSX } from 'preact';
import type { SliceView } from '../api/types.ts';
import { TimeField } from '../parts/fields.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { bandwidthText } from '../text/amounts.ts';
import { type Fields, isFields, listIn, textIn, withField } from '../text/json.ts';
import { shortName } from '../text/names.ts';

interface Props {
  readonly slice: SliceView;
  readonly text: string;
  readonly fields: Fields;
  readonly onEdit: (text: string) => void;
}

/** The usual changes: a link's bandwidth, a group's size, what to remove, and when a reservation starts. */
export function ModifyForm({ slice, text, fields, onEdit }: Props): JSX.Element {
  const [changes, removed] = [listIn(fields.changes).filter(isFields), listIn(fields.remove)];
  const changeOf = (id: string): Fields => changes.find(({ subject }) => subject === id) ?? {};

  function change(id: string, values: Fields): void {
    const stated = Object.entries({ ...changeOf(id), subject: id, ...values }).filter(([, value]) => value);
    const others = changes.filter((each) => each !== changeOf(id));
    onEdit(withField(text, ['changes'], stated.length > 1 ? [...others, Object.fromEntries(stated)] : others));
  }

  const bandwidthField = (link: SliceView['links'][number]): JSX.Element => (
    <input
      aria-label={`Bandwidth of ${shortName(link.id)}`}
      placeholder={bandwidthText(link)}
      value={textIn(changeOf(link.id).bandwidth)}
      onInput={({ currentTarget }) => change(link.id, { bandwidth: currentTarget.value })}
    />
  );

  function sizeField(id: string, size: number): JSX.Element {
    const { increaseBy = 0, decreaseBy = 0 } = changeOf(id);
    const resize = (wanted: number): void =>
      change(id, { increaseBy: Math.max(0, wanted - size), decreaseBy: Math.max(0, size - wanted) });
    // The field is not rewritten while it is being typed in, since on the way to 12 it is empty, and then 1.
    return (
      <input
        type="number"
        min={1}
        aria-label={`Members of ${shortName(id)}`}
        defaultValue={size + Number(increaseBy) - Number(decreaseBy)}
        onInput={({ currentTarget }) => resize(currentTarget.valueAsNumber || size)}
      />
    );
  }

  const [rows, more] = useFirst(
    [
      ...slice.links.map((link) => ({
        id: link.id,
        kind: 'link',
        asks: 'Bandwidth',
        field: () => bandwidthField(link),
      })),
      ...[...Map.groupBy(slice.nodes, ({ id, group }) => group ?? id)].map(([id, members]) =>
        members[0]?.group
          ? { id, kind: 'group', asks: 'Members', field: () => sizeField(id, members.length) }
          : { id, kind: 'node', asks: '', field: () => undefined },
      ),
    ],
    8,
  );
  const toggle = (id: string, isRemoved: boolean): void =>
    onEdit(withField(text, ['remove'], isRemoved ? [...removed, id] : removed.filter((each) => each !== id)));

  return (
    <div>
      <ul class="elements">
        {rows.map(({ id, kind, asks, field }) => (
          <li key={id}>
            <span title={id}>
              <strong>{shortName(id)}</strong> <span class="note">{kind}</span>
            </span>
            <small class="note">{asks}</small>
            {field()}
            <label class="check">
              <input
                type="checkbox"
                aria-label={`Remove ${shortName(id)}`}
                checked={removed.includes(id)}
                onChange={({ currentTarget }) => toggle(id, currentTarget.checked)}
              />
              Remove
            </label>
          </li>
        ))}
      </ul>
      {more}
      {slice.state === 'reserved' && (
        <TimeField
          label="New start"
          value={textIn(fields.start) || undefined}
          onChange={(start) => onEdit(withField(text, ['start'], start))}
        />
      )}
    </div>
  );
}
