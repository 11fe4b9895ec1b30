import type { JSX } from 'preact';
import { shellWord } from '../../model/shell.ts';
import { isFields } from '../text/json.ts';
import type { Route } from './openapi.ts';

/** A call to this very server, ready for a shell. A parameter in the path is a variable, such as `$ID`. */
export function Example({ route: { method, path, operation } }: { readonly route: Route }): JSX.Element {
  const { security, parameters, requestBody } = operation;
  const variable = (name: string): string => `$${name.toUpperCase()}`;
  const query = parameters.filter((parameter) => parameter.in === 'query' && parameter.required);
  const search = query.map(({ name, schema }) => `${name}=${schema.enum?.[0] ?? variable(name)}`).join('&');
  const base = new URL('.', location.href).href.replace(/\/$/, '').replace(/["$`\\!]/g, encodeURIComponent);
  const address = base + path.replace(/{(\w+)}/g, (_, name) => variable(name)) + (search && `?${search}`);
  const [type, { example } = {}] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const words = [
    `curl -X ${method.toUpperCase()} "${address}"`,
    security.length > 0 && '-H "Authorization: Bearer $SELVEDGE_TOKEN"',
    type && `-H 'Content-Type: ${type}'`,
    type && `--data-binary ${example === undefined ? '@FILE' : shellWord(bodyText(example))}`,
  ];
  return <pre class="example">{words.filter(Boolean).join(' \\\n  ')}</pre>;
}

/** A long example gets a line for each of its keys. */
function bodyText(example: unknown): string {
  if (typeof example === 'string') return example;
  const line = JSON.stringify(example);
  if (line.length <= 80 || !isFields(example)) return line;
  const members = Object.entries(example).map(([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  return `{\n${members.join(',\n')}\n  }`;
}
