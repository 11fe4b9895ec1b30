/**
 * NSI names a port together with its tags, as `PORT?vlan=1780-1785`; OpenNSA's command line has `#` for `?`. The tags
 * are as written. Undefined if the name has none.
 */
export function splitStp(name: string): { port: string; tags: string } | undefined {
  const at = name.search(/[?#]vlan=[^?#]*$/i);
  if (at <= 0) return undefined;
  const tags = name.slice(at + '?vlan='.length).replace(/%2C/gi, ',');
  return { port: name.slice(0, at).trim(), tags: tags.replaceAll('%20', ' ') };
}
