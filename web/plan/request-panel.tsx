import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Sample } from '../api/types.ts';
import { useResource } from '../api/use-task.ts';
import { Editor } from '../parts/editor.tsx';
import { Panel } from '../parts/panel.tsx';
import { guessSyntax } from '../parts/syntax.ts';
import type { Planner } from './use-planner.ts';

interface Props {
  readonly planner: Planner;
  readonly reveal?: { readonly line: number };
}

export function RequestPanel({ planner: { text, edit, plan, open }, reveal }: Props): JSX.Element {
  const samples = useResource<{ samples: Sample[] }>('v1/samples').value?.samples ?? [];
  const chooser = useRef<HTMLInputElement>(null);
  const tools = (
    <>
      <select
        aria-label="Sample"
        value={samples.find((sample) => sample.text === text)?.name ?? ''}
        onChange={({ currentTarget }) => plan(samples.find(({ name }) => name === currentTarget.value)?.text ?? '')}
      >
        <option value="" disabled>
          Samples
        </option>
        {samples.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <button type="button" onClick={() => chooser.current?.click()}>
        Open…
      </button>
      <input
        type="file"
        hidden
        ref={chooser}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) open(file);
          // The same file may be opened again once it has been edited.
          currentTarget.value = '';
        }}
      />
    </>
  );

  return (
    <Panel title="Request" tools={tools}>
      <Editor
        label="Request text"
        hint="Paste or drop a request: JSON-LD, Turtle, RDF/XML or RSpec."
        text={text}
        syntax={guessSyntax(text)}
        reveal={reveal}
        onChange={(changed, isPasted) => (isPasted ? plan(changed) : edit(changed))}
        onRun={plan}
      />
      <footer>
        <span class="note">
          <kbd>Ctrl</kbd> <kbd>Enter</kbd> plans, and books nothing
        </span>
        <button type="button" class="primary" disabled={text.trim() === ''} onClick={() => plan(text)}>
          Plan
        </button>
      </footer>
    </Panel>
  );
}
