import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ManifestFormat } from '../api/types.ts';
import { useTask } from '../api/use-task.ts';
import { Trouble } from './marks.tsx';

export interface FileFormat {
  readonly label: string;
  readonly extension: string;
}

export const MANIFEST_FILES: Readonly<Record<ManifestFormat | 'json', FileFormat>> = {
  turtle: { label: 'Turtle', extension: 'ttl' },
  rdfxml: { label: 'RDF/XML', extension: 'rdf' },
  jsonld: { label: 'JSON-LD', extension: 'jsonld' },
  ntriples: { label: 'N-Triples', extension: 'nt' },
  rspec: { label: 'RSpec', extension: 'xml' },
  json: { label: 'JSON plan', extension: 'json' },
  dot: { label: 'DOT workflow', extension: 'dot' },
};

interface Props {
  /** The file's name, without an extension. */
  readonly name: string;
  readonly formats: Readonly<Record<string, FileFormat>>;
  readonly fetchAs: (format: string) => Promise<Response>;
  readonly disabled?: boolean;
}

/** A plain link could not carry the token, so the file is fetched and then handed to the browser. */
export function Download({ name, formats, fetchAs, disabled }: Props): JSX.Element {
  const [chosen, setChosen] = useState('');
  const format = chosen in formats ? chosen : (Object.keys(formats)[0] ?? '');
  const { run, problem } = useTask<void>();

  async function save(): Promise<void> {
    const href = URL.createObjectURL(await (await fetchAs(format)).blob());
    Object.assign(document.createElement('a'), { href, download: `${name}.${formats[format]?.extension}` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <span class="joined">
        <select aria-label="Format" value={format} onChange={({ currentTarget }) => setChosen(currentTarget.value)}>
          {Object.entries(formats).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <button type="button" disabled={disabled} onClick={() => run(save)}>
          Download
        </button>
      </span>
      <Trouble problem={problem} />
    </>
  );
}
