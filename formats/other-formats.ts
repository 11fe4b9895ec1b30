/** Formats in which people keep networks, and which are not read: how each opens, and what to do about it. */
const OTHERS: readonly { readonly name: string; readonly opening: RegExp; readonly advice: string }[] = [
  { name: 'GML', opening: /^(?:(?:Creator|Version)\b.*\s+)*graph\s*\[/i, advice: 'networkx.read_gml' },
  { name: 'GEXF', opening: /^(?:<\?[^>]*>\s*)?<gexf[\s>]/, advice: 'networkx.read_gexf' },
  {
    name: "Graphviz's DOT",
    opening: /^(?:strict\s+)?(?:di)?graph\b[^{\n]*\s*\{/i,
    advice: 'networkx.nx_pydot.read_dot',
  },
  { name: 'Pajek', opening: /^\*(?:network|vertices)\b/i, advice: 'networkx.read_pajek' },
  { name: "networkx's node-link JSON", opening: /^\{\s*"directed"\s*:/, advice: 'networkx.node_link_graph' },
];

/** What to tell someone whose text could not be read, if it is in one of those formats. */
export function otherFormatOf(text: string): string | undefined {
  const head = text
    .slice(0, 4096)
    .replace(/^(?:\s*(?:#|\/\/|%).*)+/, '')
    .trimStart();
  const other = OTHERS.find(({ opening }) => opening.test(head));
  return (
    other &&
    `it is ${other.name}, which is not read. Save it as GraphML, for example with ${other.advice} and write_graphml`
  );
}
