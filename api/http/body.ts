import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { MAX_DOCUMENT_BYTES } from '../../ontology/text.ts';
import { ServiceError } from '../../service/errors.ts';

/** Three times the largest real call: all of ExoGENI's advertisements, sent to the converter at once. */
const MAX_ANONYMOUS_BYTES = 8 * 2 ** 20;
/** What the bodies of all anonymous calls under way may take together. */
const ANONYMOUS_ROOM = 64 * 2 ** 20;

export type BodyReader = (request: Request, response: Response) => Promise<void>;

/** Formats are told by content, so every body is read as bytes, whatever its `Content-Type` says. */
const readerUpTo = (limit: number): BodyReader => promisify(express.raw({ type: () => true, limit }));

export const readBody = readerUpTo(MAX_DOCUMENT_BYTES);

/** Reserves room for each body before it is read. One that is compressed or chunked may be of any size. */
export function anonymousBodyReader(): BodyReader {
  const read = readerUpTo(MAX_ANONYMOUS_BYTES);
  let reserved = 0;
  return async (request, response) => {
    const stated = request.get('Content-Encoding') ? undefined : request.get('Content-Length');
    let size = Math.min(Number(stated ?? MAX_ANONYMOUS_BYTES), MAX_ANONYMOUS_BYTES);
    if (reserved + size > ANONYMOUS_ROOM)
      throw new ServiceError('unavailable', 'Too many calls without a token are under way.');
    const resize = (next: number): void => {
      reserved += next - size;
      size = next;
    };
    reserved += size;
    response.on('close', () => resize(0));
    await read(request, response);
    resize(Math.min(size, request.body?.length ?? 0));
  };
}
