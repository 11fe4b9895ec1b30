import { basename, relative } from 'node:path';
import { readDescription } from '../../formats/read-description.ts';
import type { Description, Source } from '../../ontology/description.ts';
import { ServiceError } from '../errors.ts';
import { readSources } from '../files.ts';

/** Relative IRIs resolve as if all advertisements lay in one folder, wherever they are kept. */
export function advertisementSource(name: string, source: Source): Source {
  return { base: `selvedge:/${encodeURIComponent(name)}`, ...source };
}

export function readAdvertisement(name: string, source: Source): Promise<Description> {
  return readDescription(advertisementSource(name, source));
}

/** Files are published under their own names; a second of one name becomes `2-name`. */
export function byFileName(sources: readonly Source[]): Map<string, Source> {
  const named = new Map<string, Source>();
  const uses = new Map<string, number>();
  for (const source of sources) {
    const fileName = basename(source.name);
    let name = fileName;
    for (let use = uses.get(fileName) ?? 1; named.has(name); uses.set(fileName, use)) name = `${++use}-${fileName}`;
    named.set(name, source);
  }
  return named;
}

export async function readAdvertisements(sources: ReadonlyMap<string, Source>): Promise<Map<string, Description>> {
  const descriptions = new Map<string, Description>();
  for (const [name, source] of sources) descriptions.set(name, await readAdvertisement(name, source));
  return descriptions;
}

/** The files under `--ads`. A path with none is a mistake, which would otherwise withdraw all that was there. */
export async function readAdvertisementFiles(paths: readonly string[]): Promise<Map<string, Source>> {
  const sources = await readSources(paths);
  for (const path of paths.filter((path) => path !== '-')) {
    const isUsed = sources.some(({ name }) => !relative(path, name).startsWith('..'));
    // A path may also lead, by a link, to files that were read already.
    if (!isUsed && (await readSources([path])).length === 0) throw noAdvertisement([path]);
  }
  return byFileName(sources);
}

export function noAdvertisement(paths: readonly string[]): ServiceError {
  return new ServiceError('bad-request', `${paths.join(', ')}: no domain is advertised there`);
}
