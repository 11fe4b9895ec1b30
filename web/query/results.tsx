import type { JSX } from 'preact';
import { Download, type FileFormat } from '../parts/download.tsx';
import { Empty } from '../parts/marks.tsx';
import { Panel } from '../parts/panel.tsx';
import { useFirst } from '../parts/use-first.tsx';
import { countText, numberText } from '../text/amounts.ts';
import { type Answer, type Result, send, type Term } from './ask.ts';

export type Prefixes = Readonly<Record<string, string>>;

const TABLE_FILES: Readonly<Record<string, FileFormat>> = {
  'text/csv': { label: 'CSV', extension: 'csv' },
  'text/tab-separated-values': { label: 'TSV', extension: 'tsv' },
  'application/sparql-results+json': { label: 'JSON', extension: 'srj' },
  'application/sparql-results+xml': { label: 'XML', extension: 'srx' },
};

const GRAPH_FILES: Readonly<Record<string, FileFormat>> = {
  'text/turtle': { label: 'Turtle', extension: 'ttl' },
  'application/rdf+xml': { label: 'RDF/XML', extension: 'rdf' },
  'application/ld+json': { label: 'JSON-LD', extension: 'jsonld' },
};

const NUMERIC = /XMLSchema#(integer|int|long|decimal|double|float)$/;

export function Results({ answer, prefixes }: { readonly answer: Answer; readonly prefixes: Prefixes }): JSX.Element {
  const { query, result, milliseconds } = answer;
  const size = result.kind === 'table' ? `${countText(result.rows.length, 'row')} in ` : '';
  const tools = result.kind !== 'boolean' && (
    <Download
      name="results"
      formats={result.kind === 'table' ? TABLE_FILES : GRAPH_FILES}
      fetchAs={(type) => send(query, type)}
    />
  );
  return (
    <Panel title="Results" note={<span role="status">{`${size}${numberText(milliseconds)} ms`}</span>} tools={tools}>
      {result.kind === 'table' && <Rows key={query} table={result} prefixes={prefixes} />}
      {result.kind === 'graph' && <Lines key={query} text={result.turtle} />}
      {result.kind === 'boolean' && <Empty>{result.value ? 'Yes' : 'No'}</Empty>}
    </Panel>
  );
}

function Rows({ table, prefixes }: { table: Result & { kind: 'table' }; prefixes: Prefixes }): JSX.Element {
  const [rows, more] = useFirst(table.rows, 200);
  if (rows.length === 0) return <Empty>Nothing matches.</Empty>;
  const isNumber = (term: Term | undefined): boolean => term?.type === 'literal' && NUMERIC.test(term.datatype ?? '');
  const columns = table.columns.map((name) => ({
    name,
    kind: rows.every((row) => !row[name] || isNumber(row[name])) ? 'figure' : undefined,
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
              {columns.map(({ name, kind }) => (
                <td key={name} class={kind}>
                  <TermText term={Object.hasOwn(row, name) ? row[name] : undefined} prefixes={prefixes} />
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
function TermText({ term, prefixes }: { term: Term | undefined; prefixes: Prefixes }): JSX.Element | undefined {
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
