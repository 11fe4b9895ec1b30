import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useDraft } from '../api/session.ts';
import { useResource, useTask } from '../api/use-task.ts';
import { Editor } from '../parts/editor.tsx';
import { Empty, Trouble } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { Picker } from '../parts/picker.tsx';
import { Reasons } from '../plan/reasons.tsx';
import { type Answer, ask } from './ask.ts';
import { type Prefixes, Results } from './results.tsx';

interface Cookbook {
  readonly prefixes: Prefixes;
  readonly queries: readonly Readonly<Record<'name' | 'title' | 'query', string>>[];
}

export function QueryPage({ hidden }: { readonly hidden: boolean }): JSX.Element {
  const cookbook = useResource<Cookbook>('v1/cookbook');
  const { prefixes = {}, queries = [] } = cookbook.value ?? {};
  const [text, setText] = useDraft('query');
  const [reveal, setReveal] = useState<{ line: number }>();
  const { value: answer, problem, isBusy, run, cancel } = useTask<Answer>();
  const recipes = queries.map((recipe) => ({ ...recipe, id: recipe.name }));

  function runQuery(query: string): void {
    setText(query);
    void run((signal) => ask(query, signal));
  }

  const tools = (
    <>
      {isBusy && (
        <button type="button" onClick={cancel}>
          Stop
        </button>
      )}
      <button type="button" class="primary" disabled={text.trim() === ''} onClick={() => runQuery(text)}>
        Run
      </button>
    </>
  );
  const note = (
    <span title={Object.keys(prefixes).join(' ')}>
      <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs it. The common prefixes are predefined.
    </span>
  );

  return (
    <div class="page query" hidden={hidden}>
      <Panel title="Cookbook">
        <Trouble problem={cookbook.problem} />
        <Picker
          label="Cookbook"
          items={recipes}
          selected={recipes.find(({ query }) => query === text)?.id}
          onSelect={(name) => runQuery(recipes.find(({ id }) => id === name)?.query ?? '')}
        >
          {({ title }) => title}
        </Picker>
      </Panel>
      <div class="column" aria-busy={isBusy}>
        <Panel title="SPARQL" note={note} tools={tools}>
          <Editor
            label="Query text"
            hint="Pick a question from the cookbook, or write your own."
            syntax="sparql"
            onChange={setText}
            onRun={runQuery}
            {...{ text, reveal }}
          />
        </Panel>
        {answer && !problem ? (
          <Results {...{ answer, prefixes }} />
        ) : (
          <Panel title="Results">
            <div role="alert">
              <Reasons kind="Reasons" reasons={problem?.reasons ?? []} onLine={(line) => setReveal({ line })} />
            </div>
            {!problem && <Empty>{isBusy ? 'Running…' : 'The answer will be shown here.'}</Empty>}
          </Panel>
        )}
      </div>
    </div>
  );
}
