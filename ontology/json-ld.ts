import type { Quad } from 'n3';
import { readJsonLd as read } from './json-ld/read.ts';
import type { Text } from './text.ts';

export { writeJsonLd } from './json-ld/write.ts';

export const readJsonLd = async (document: Text): Promise<Quad[]> => (await read(document)).graph;
