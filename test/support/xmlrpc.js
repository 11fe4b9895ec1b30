import { decodeValue, encodeValue } from '../../formats/xmlrpc/values.ts';
import { childOf, parseXml } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';

export function methodCall(name, ...parameters) {
  const params = parameters.map((value) => `<param>${writeXml(encodeValue(value), { fragment: true })}</param>`);
  return `<?xml version="1.0"?><methodCall><methodName>${name}</methodName><params>${params.join('')}</params></methodCall>`;
}

/** The value of a response, or `{ fault }`. */
export function resultOf(text) {
  const response = parseXml({ name: 'response', text });
  const fault = childOf(response, 'fault');
  const value = decodeValue(childOf(fault ?? childOf(childOf(response, 'params'), 'param'), 'value'));
  return fault ? { fault: value } : value;
}

/** Posts a `methodCall` document. */
export async function post(url, body, headers = {}) {
  const response = await fetch(url, { method: 'POST', body, headers: { 'content-type': 'text/xml', ...headers } });
  if (response.status !== 200) throw new Error(`${response.status}: ${await response.text()}`);
  return resultOf(await response.text());
}
