import { gunzipSync } from 'node:zlib';
import { MAX_DOCUMENT_BYTES, readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, parseXml, textOf, type XmlElement } from '../../ontology/xml.ts';
import type { LeftOut } from '../left-out.ts';

/** Matches the namespace of any version of NML. */
const ANY_NML = 'http://schemas.ogf.org/nml/';

/**
 * The outermost topologies of a document. An agent publishes its own inside an `NSA`. A Document Distribution Service
 * lists many agents' documents, each gzipped and in base64; together they may unpack to no more than one document may be.
 */
export function unwrap(root: XmlElement, leftOut: LeftOut): XmlElement[] {
  const { file } = leftOut;
  let room = MAX_DOCUMENT_BYTES;

  function unpack(content: XmlElement): XmlElement {
    const encoding = content.attributes.contentTransferEncoding ?? content.attributes['content-transfer-encoding'];
    const text = textOf(content).trim();
    const isBase64 = /base64/i.test(encoding ?? '') || !text.startsWith('<');
    try {
      const packed = Buffer.from(text, isBase64 ? 'base64' : 'utf8');
      const isGzip = packed[0] === 0x1f && packed[1] === 0x8b;
      const bytes = isGzip ? gunzipSync(packed, { maxOutputLength: Math.max(1, room) }) : packed;
      room -= bytes.length;
      return onLine(parseXml(readText({ name: file, content: bytes })), content.line);
    } catch (error) {
      const { code, message, problem = message } = error as { code?: string; message: string; problem?: string };
      if (code === 'too-large') throw error;
      if (code !== 'ERR_BUFFER_TOO_LARGE')
        throw new UnreadableError(file, `its content cannot be unpacked: ${problem}`, content.line);
      const limit = `its documents unpack to more than ${MAX_DOCUMENT_BYTES / 2 ** 20} MiB`;
      throw new UnreadableError(file, limit, content.line, 'too-large');
    }
  }

  function topologiesIn(element: XmlElement, isUnpacked: boolean): XmlElement[] {
    if (element.local === 'Topology' && element.uri.startsWith(ANY_NML)) return [element];
    const content = childOf(element, 'content');
    if (isUnpacked || !content || childOf(content) || textOf(content).trim() === '')
      return childrenOf(element).flatMap((child) => topologiesIn(child, isUnpacked));
    const read = (): XmlElement[] => topologiesIn(unpack(content), true);
    if (element === root) return read();
    return leftOut.tolerate('urn:selvedge:dds', `The document ${element.attributes.id ?? ''}`, read) ?? [];
  }

  return topologiesIn(root, false);
}

/** A packed document's own lines are in no file that its reader could open. */
function onLine(element: XmlElement, line: number | undefined): XmlElement {
  const children = element.children.map((child) => (typeof child === 'string' ? child : onLine(child, line)));
  return { ...element, children, line };
}
