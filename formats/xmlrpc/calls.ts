import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { childOf, childrenOf, parseXml, textOf, type XmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import { decodeValue, element, encodeValue, FAULTS, Fault, type Value } from './values.ts';

/** A call may be read on the server's own thread, and its documents travel as strings. */
const MAX_ELEMENTS = 100_000;

/** A method may throw a `Fault`. */
export type Methods = Readonly<Record<string, (parameters: readonly Value[]) => Value | Promise<Value>>>;

/** Runs one XML-RPC call, and gives the response. Whatever is wrong with the call itself becomes a fault. */
export async function answerCall(body: Source, methods: Methods): Promise<string> {
  try {
    const call = parseXml(readText(body), MAX_ELEMENTS);
    const name = textOf(childOf(call, 'methodName')).trim();
    if (call.local !== 'methodCall' || !name) throw new Fault(FAULTS.invalid, 'The body is no XML-RPC methodCall.');
    const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
    if (!method) {
      const known = Object.keys(methods).join(', ');
      throw new Fault(FAULTS.unknownMethod, `There is no method ${name.slice(0, 80)} here. There are: ${known}.`);
    }
    const parameters = childrenOf(childOf(call, 'params'), 'param').map((param) =>
      decodeValue(childOf(param, 'value')),
    );
    return response(element('params', element('param', encodeValue(await method(parameters)))));
  } catch (error) {
    if (!(error instanceof Fault || error instanceof UnreadableError)) throw error;
    const faultCode = error instanceof Fault ? error.code : FAULTS.unreadable;
    return response(element('fault', encodeValue({ faultCode, faultString: error.message })));
  }
}

function response(content: XmlElement): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${writeXml(element('methodResponse', content), { fragment: true })}\n`;
}
