import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Field, type Schema, type Schemas, shapesOf, typeText } from './openapi.ts';

/** Descriptions mark code with backticks. */
export function Prose({ text = '' }: { readonly text?: string }): JSX.Element {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

/** Its content is made only once it is opened, since a schema may hold itself. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

/** Alternatives are set apart, or the required fields of each would all look required together. */
export function Shape({ schema = {}, schemas }: { schema?: Schema; schemas: Schemas }): JSX.Element {
  const shapes = shapesOf(schema, schemas);
  return (
    <>
      {shapes.map((fields, index) => (
        <div key={index}>
          {shapes.length > 1 && <p class="note">{index === 0 ? 'Either:' : 'Or:'}</p>}
          <Fields {...{ fields, schemas }} />
        </div>
      ))}
    </>
  );
}

export function Fields({ fields, schemas }: { fields: readonly Field[]; schemas: Schemas }): JSX.Element {
  return (
    <ul class="fields">
      {fields.map(({ name, schema, description, required }, index) => {
        const line = (
          <>
            <code class="field">{name}</code>{' '}
            <span class="note type">
              {typeText(schema)}
              {!required && ', optional'}
            </span>{' '}
            <Prose text={description} />
          </>
        );
        return (
          <li key={index}>
            {shapesOf(schema, schemas).length === 0 ? (
              line
            ) : (
              <Fold summary={line}>
                <Shape {...{ schema, schemas }} />
              </Fold>
            )}
          </li>
        );
      })}
    </ul>
  );
}
