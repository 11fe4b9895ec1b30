import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Field, fieldsOf, type Schemas, typeText } from './openapi.ts';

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

export function Fields({ fields, schemas }: { fields: readonly Field[]; schemas: Schemas }): JSX.Element {
  return (
    <ul class="fields">
      {fields.map(({ name, schema, description, required }, index) => {
        const inner = fieldsOf(schema, schemas);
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
            {inner.length === 0 ? (
              line
            ) : (
              <Fold summary={line}>
                <Fields fields={inner} schemas={schemas} />
              </Fold>
            )}
          </li>
        );
      })}
    </ul>
  );
}
