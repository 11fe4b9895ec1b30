import { didYouMean } from '../../../reasoner/validation/names.ts';
import { all, type Draft } from '../mapping/draft.ts';
import { SELVEDGE } from '../namespaces.ts';
import { contentsOf, isSurplus, nameOf } from './known-elements.ts';
import { pathsOf } from './paths.ts';

/** Something that was meant for the planner and cannot be used. No provider could act on it, so it is an error. */
export interface Slip {
  readonly xml: Draft;
  readonly message: string;
}

export function slipsIn(rspec: Draft): Slip[] {
  return [...inExtension(rspec), ...strayPaths(rspec)];
}

/** What is misspelt, misplaced or repeated in Selvedge's own extension. */
function inExtension(xml: Draft): Slip[] {
  const name = nameOf(xml);
  const known = contentsOf(xml);
  if (!known) return [];
  const isOurs = xml.uri === SELVEDGE;
  const slips = Object.keys(isOurs ? xml.attributes : {})
    .filter((key) => !known.attributes.has(key))
    .map((key) => ({ xml, message: `<${name}> has no attribute ${key}.${didYouMean(key, known.attributes)}` }));
  for (const child of xml.children) {
    if (typeof child === 'string') continue;
    const own = nameOf(child);
    const refuse = (message: string): void => {
      if (isOurs || child.uri === SELVEDGE) slips.push({ xml: child, message });
    };
    if (!known.children.has(own)) refuse(`This <${name}> cannot hold <${own}>.${didYouMean(own, known.children)}`);
    else if (isSurplus(child, xml)) refuse(`<${name}> may have only one <${own}>.`);
    else for (const slip of inExtension(child)) slips.push(slip);
  }
  return slips;
}

function strayPaths(rspec: Draft): Slip[] {
  const links = new Set(all(rspec, 'link').map(({ attributes }) => attributes.client_id ?? ''));
  const unrouted = new Set(links);
  return pathsOf(rspec).flatMap((xml) => {
    const { id = '' } = xml.attributes;
    if (unrouted.delete(id)) return [];
    const message = links.has(id)
      ? `The link ${id} has a second stitching path.`
      : `The stitching path "${id}" has the id of no link.`;
    return { xml, message };
  });
}
