import { createReadStream, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import type { Source } from '../ontology/description.ts';
import { MAX_FILE_BYTES } from '../ontology/text.ts';
import { UnreadableError } from '../ontology/unreadable.ts';

export const DESCRIPTION_NAME = /\.(rdf|owl|xml|rspec|nml|graphml|ndl|ttl|n3|nt|json|jsonld)$/i;
const BYSTANDER_NAME = /^[.#]|^(readme|licen[cs]e|node_modules|__macosx)(\.|$)|(~|\.(md|html?|svg|bak|orig|swp|tmp))$/i;
const DESCRIPTION_OPENING = /^(<|\{|\[\s*\{|_:|@prefix|@base|(prefix\s+\S*:|base)\s*<)/i;

/** Reads a file, a pipe or, for `-`, standard input. */
export async function readSource(path: string): Promise<Source> {
  const name = path === '-' ? 'standard input' : path;
  try {
    if (path === '-') return { name, content: await readCapped(process.stdin) };
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_FILE_BYTES) return { name, content: readFileSync(path) };
    return { name, content: await readCapped(createReadStream(path)) };
  } catch (error) {
    throw new UnreadableError(name, systemProblem(error));
  }
}

/** Stops just past the limit, which the reader then reports, so that an endless stream takes no more memory. */
async function readCapped(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_BYTES) break;
  }
  return Buffer.concat(chunks);
}

/** Reads files, and the wanted ones anywhere under folders, each once and in a stable order. */
export async function readSources(paths: readonly string[], isWanted = looksLikeDescription): Promise<Source[]> {
  const sources: Source[] = [];
  const seen = new Set<string>();

  async function visit(path: string, isNamed: boolean): Promise<void> {
    const { identity, children } = locate(path);
    if (seen.has(identity)) return;
    seen.add(identity);
    if (children) {
      for (const child of children) await visit(join(path, child), false);
      return;
    }
    const source = await readSource(path);
    if (isNamed || isWanted(source)) sources.push(source);
  }

  for (const path of paths) await visit(path, true);
  return sources;
}

function locate(path: string): { identity: string; children?: string[] } {
  if (path === '-') return { identity: path };
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return { identity: stats.isFile() ? realpathSync.native(path) : path };
    const children = readdirSync(path).filter((name) => !BYSTANDER_NAME.test(name));
    return { identity: realpathSync.native(path), children: children.sort() };
  } catch (error) {
    throw new UnreadableError(path, systemProblem(error));
  }
}

/** A file that is named or opens like a description has to be one, so a damaged one is never passed over. */
function looksLikeDescription(source: Source): boolean {
  if (DESCRIPTION_NAME.test(source.name)) return true;
  const head = Buffer.from(source.content.slice(0, 2 ** 16)).toString('latin1');
  // Dropping byte-order marks and zero bytes leaves the ASCII of any encoding that is read.
  const ascii = head.replace(/^[\xef\xbb\xbf\xfe\xff]+|\0/g, '');
  return DESCRIPTION_OPENING.test(ascii.replace(/#.*/g, '').trimStart());
}

/** What the system refused, in its own words and without the call's name. */
export function systemProblem(error: unknown): string {
  const { errno, code, message } = error as NodeJS.ErrnoException;
  return code === 'EISDIR' ? 'it is a folder, not a file' : (getSystemErrorMap().get(errno ?? 0)?.[1] ?? message);
}
