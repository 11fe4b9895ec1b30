import { getEncoding } from 'encoding-sniffer/sniffer';
import { problemSaying } from '../api/client.ts';

const MOST_MEBIBYTES = 32;

/** A file's text, in the encoding that the server would read it in. */
export async function readFile(file: File): Promise<string> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) {
    throw problemSaying('too-large', `${file.name} is larger than ${MOST_MEBIBYTES} MiB.`);
  }
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return new TextDecoder(getEncoding(bytes, { defaultEncoding: 'utf-8' }), { fatal: true }).decode(bytes);
  } catch {
    throw problemSaying('unreadable', `${file.name} cannot be read as text; save it as UTF-8.`);
  }
}
