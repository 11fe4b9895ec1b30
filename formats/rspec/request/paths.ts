import { addTo } from '../../../model/collections.ts';
import { ALL_TAGS, formatTags, parseTags } from '../../../model/tags.ts';
import { domainOfUrn, interfaceUrn } from '../../../model/urn.ts';
import { literal } from '../../../ontology/graph-builder.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { all, type Draft } from '../mapping/draft.ts';
import { parts } from '../mapping/parts.ts';
import { fact, type Rule, within } from '../mapping/rule.ts';
import { STITCHING_ROOT, setVlans, TO_VLANS, vlanText } from '../mapping/stitching.ts';
import { attribute, INTERFACE } from '../mapping/values.ts';

/** A hop such as `…+interface+*:*:*` stands for any port of its aggregate. */
export const isWildcard = (port: string): boolean => /[+#]\*[^+#]*$/.test(port);

/** `any`, `null` and 0 (untagged) ask for nothing. Text that is no list of tags is kept, for validation to refuse. */
function askedFor(text: string | undefined): string | undefined {
  if (!text || /^(null|0)$/i.test(text)) return undefined;
  const tags = parseTags(text);
  return tags === ALL_TAGS ? undefined : tags ? formatTags(tags) : text;
}

/** A suggested tag is honoured; otherwise the range is. */
const tags = fact<string>({
  children: [TO_VLANS[0]],
  get: (link) => askedFor(vlanText(link, 'suggestedVLANRange')) ?? askedFor(vlanText(link, 'vlanRangeAvailability')),
  put: (link, text) =>
    setVlans(link, {
      vlanRangeAvailability: text ?? 'any',
      suggestedVLANRange: text && /^\d+$/.test(text) ? text : 'any',
    }),
  state: (id, text, reading) => reading.describe(id, { 'sv:tags': literal(text) }),
  find: (id, writing) => writing.takeOne(id, 'sv:tags')?.value,
});

const hops = parts({
  name: 'hop',
  shapes: [{ property: 'sv:rspecHop', rules: [within('link', [attribute('id', 'sv:port', INTERFACE), tags])] }],
});

const placeOf = (port: string): string => (isWildcard(port) ? domainOfUrn(interfaceUrn(port)) : port);

export function pathsOf(rspec: Draft): Draft[] {
  return all(rspec, STITCHING_ROOT).flatMap((stitching) => all(stitching, 'path'));
}

/** Each hop of a link's path is a place to pass, and limits the tags there. */
export const PATHS: Rule = {
  read(xml, _, reading) {
    for (const path of pathsOf(xml)) {
      const link = reading.named('link', path.attributes.id ?? '');
      if (!link || reading.named('path', link)) continue;
      reading.name('path', link, link);
      const stated = reading.quads.length;
      hops.read(path, link, reading);
      const read = new GraphIndex(reading.quads.slice(stated));
      const crossings = new Map<string, string[]>();
      for (const hop of read.resources(link, 'sv:rspecHop')) {
        const port = read.resource(hop, 'sv:port');
        if (port) addTo(crossings, port, hop);
      }
      for (const [port, through] of crossings) {
        const asked = isWildcard(port) ? [] : through.flatMap((hop) => read.text(hop, 'sv:tags') ?? []);
        // The branches of a tree may cross one port, each with a tag of its own, so the port must allow them all.
        const united = (): string =>
          reading.describe(`${through[0]}/branches`, {
            'sv:port': port,
            'sv:tags': literal(asked.join()),
            'sv:derivedFromRspec': true,
          });
        const limit = asked.length > 1 ? united() : through.find((hop) => asked[0] && read.text(hop, 'sv:tags'));
        reading.describe(link, { 'sv:via': placeOf(port), 'sv:portTags': limit });
      }
    }
  },
  write(xml, _, writing) {
    const routed = new Set(writing.subjects().filter((id) => writing.resource(id, 'sv:rspecHop')));
    const byName = new Map([...routed].map((link) => [writing.clientId(link), link]));
    for (const path of pathsOf(xml)) {
      const link = byName.get(path.attributes.id ?? '');
      if (!link || !routed.delete(link)) continue;
      hops.write(path, link, writing);
      const written = new Set(writing.resources(link, 'sv:rspecHop'));
      const places = new Set([...written].flatMap((hop) => writing.resources(hop, 'sv:port')).map(placeOf));
      writing.take(link, 'sv:via', ({ id }) => places.has(id));
      writing.take(link, 'sv:portTags', ({ id }) => written.has(id));
    }
  },
};
