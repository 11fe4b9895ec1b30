import type { JSX } from 'preact';
import { isNumber, plainText, type ResultTerm, type Rows } from '../../model/query-results.ts';
import { Download } from '../parts/download.tsx';
import { Empty } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { countText, numberText } from '../text/amounts.ts';
import type { Answer } from './ask.ts';
import { fileOf, filesOf } from './files.ts';

export type Prefixes = Readonly<Record<string, string>>;

export function Results({ answer, prefixes }: { readonly answer: Answer; readonly prefixes: Prefixes }): JSX.Element {
  const { query, text, table, milliseconds } = answer;
  const isYesOrNo = table !== undefined && !table.columns;
  const size = table?.columns ? `${countText(table.rows.length, 'row')} in ` : '';
  const tools = !isYesOrNo && (
    <Download name="results" formats={filesOf(answer)} fetchAs={(format) => fileOf(answer, format)} />
  );
  return (
    <Panel title="Results" note={<span role="status">{`${size}${numberText(milliseconds)} ms`}</span>} tools={tools}>
      {table?.columns && <Table key={query} {...{ table, prefixes }} />}
      {!table && <Lines key={query} text={text} />}
      {isYesOrNo && <Empty>{plainText(table.rows[0]?.[0]) === 'true' ? 'Yes' : 'No'}</Empty>}
    </Panel>
  );
}

function Table({ table, prefixes }: { table: Rows; prefixes: Prefixes }): JSX.Element {
  const [rows, more] = useFirst(table.rows, 200);
  if (rows.length === 0) return <Empty>Nothing matches.</Empty>;
  const columns = (table.columns ?? []).map((name, column) => ({
    name,
    kind: rows.every((row) => !row[column] || isNumber(row[column])) ? 'figure' : undefined,
  }));
  return (
    <div class="scroll">
      <table class="results">
        <thead>
          <tr>
            {columns.map(({ name, kind }) => (
              <th key={name} scope="col" class={kind}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name, kind }, column) => (
                <td key={name} class={kind}>
                  <TermText term={row[column]} prefixes={prefixes} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}

/** IRIs are names, not addresses, so they are never made into links. */
function TermText({ term, prefixes }: { term: ResultTerm | undefined; prefixes: Prefixes }): JSX.Element | undefined {
  if (!term) return undefined;
  if (term.type === 'triple') {
    const { subject, predicate, object } = term.value;
    return (
      <>
        {[subject, predicate, object].flatMap((part, index) => [
          <TermText key={index} term={part} prefixes={prefixes} />,
          ' ',
        ])}
      </>
    );
  }
  if (term.type === 'literal') {
    const language = term['xml:lang'];
    return (
      <span title={term.datatype}>
        {term.value}
        {language && <span class="note">@{language}</span>}
      </span>
    );
  }
  const { value } = term;
  const [prefix, namespace] = Object.entries(prefixes).find(([, start]) => value.startsWith(start)) ?? [];
  const cut = namespace?.length ?? value.indexOf('#') + 1;
  return (
    <span title={value}>
      <span class="note">{term.type === 'bnode' ? '_:' : prefix ? `${prefix}:` : value.slice(0, cut)}</span>
      {value.slice(cut)}
    </span>
  );
}

function Lines({ text }: { readonly text: string }): JSX.Element {
  const [lines, more] = useFirst(text.split('\n'), 2000);
  return (
    <div class="scroll">
      <pre class="padded">{lines.join('\n')}</pre>
      {more}
    </div>
  );
}
