const asGraphml = (reader: string): string =>
  `Save it as GraphML, for example with networkx.${reader} and write_graphml`;

/** Formats in which people keep networks, and which are not read: how each opens, and what to do about it. */
const OTHERS: readonly { readonly name: string; readonly opening: RegExp; readonly advice: string }[] = [
  { name: 'GML', opening: /^(?:(?:Creator|Version)\b.*\s+)*graph\s*\[/i, advice: asGraphml('read_gml') },
  { name: 'GEXF', opening: /^(?:<\?[^>]*>\s*)?<gexf[\s>]/, advice: asGraphml('read_gexf') },
  {
    name: "Graphviz's DOT",
    opening: /^(?:strict\s+)?(?:di)?graph\b[^{\n]*\s*\{/i,
    advice: asGraphml('nx_pydot.read_dot'),
  },
  { name: 'Pajek', opening: /^\*(?:network|vertices)\b/i, advice: asGraphml('read_pajek') },
  { name: "networkx's node-link JSON", opening: /^\{\s*"directed"\s*:/, advice: asGraphml('node_link_graph') },
  {
    name: 'a geni-lib script',
    opening: /^(?:import|from) geni\b/m,
    advice: 'Run it with Python, and use the RSpec that it prints',
  },
];

/** What to tell someone whose text could not be read, if it is in one of those formats. */
export function otherFormatOf(text: string): string | undefined {
  const head = text
    .slice(0, 4096)
    .replace(/^(?:\s*(?:#|\/\/|%).*)+/, '')
    .trimStart();
  const other = OTHERS.find(({ opening }) => opening.test(head));
  return other && `it is ${other.name}, which is not read. ${other.advice}`;
}
