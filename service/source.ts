import type { Source } from '../ontology/description.ts';
import { ServiceError } from './errors.ts';

/** For callers without types. A bare string could be a path or the text itself, so it is taken for neither. */
export function requireSource(source: Source): void {
  const content: unknown = source?.content;
  if (typeof content === 'string' || content instanceof Uint8Array) return;
  const message = 'A document is { name, content }, with text or bytes as its content. readSource(path) reads a file.';
  throw new ServiceError('bad-request', message);
}
