import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { answerCall } from '../../../formats/xmlrpc/calls.ts';
import { methodCall, resultOf } from '../../support/xmlrpc.js';

const methods = { echo: ([value]) => value, keys: ([struct]) => Object.keys(struct) };
const respond = (content) => answerCall({ name: 'call', content }, methods);
const answer = async (content) => resultOf(await respond(content));
const withValue = (value, name = 'echo') =>
  `<methodCall><methodName>${name}</methodName><params><param><value>${value}</value></param></params></methodCall>`;

describe('XML-RPC', () => {
  it('gives back any value that it is sent', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', '\t', '<', '&', ']]>', '"', 'é', '😀') });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(
          text,
          fc.integer(),
          fc.boolean(),
          fc.constantFrom(1e10, 0.5, null, new Date(1e12), Buffer.from([0, 255])),
        ),
        fc.array(tie('value')),
        fc.dictionary(text, tie('value')),
      ),
    }));
    const property = fc.asyncProperty(
      value,
      async (sent) => expect(await answer(methodCall('echo', sent))).toEqual(sent) && true,
    );
    await fc.assert(property, { seed: 5, numRuns: 100 });
  });

  it.each([
    [' bare text ', ' bare text '],
    ['', ''],
    ['\n<i4> -7 </i4>\n', -7],
    ['<ex:i8 xmlns:ex="http://ws.apache.org/xmlrpc/namespaces/extensions">4102444800</ex:i8>', 4102444800],
    ['<string><![CDATA[<a>]]>b</string>', '<a>b'],
    ['<dateTime.iso8601>20300131T09:00:00</dateTime.iso8601>', new Date('2030-01-31T09:00:00Z')],
  ])('reads %j', async (value, expected) => {
    expect(await answer(withValue(value))).toEqual(expected);
  });

  it('writes a number beyond 32 bits as a double', async () => {
    expect(await respond(methodCall('echo', 1e10))).toContain('<double>10000000000</double>');
  });

  it('treats __proto__ as any other member', async () => {
    const struct = '<struct><member><name>__proto__</name><value><struct/></value></member></struct>';
    expect(await answer(withValue(struct, 'keys'))).toEqual(['__proto__']);
  });

  it.each([
    ['', -32700, /empty/],
    ['<methodCall>\n<methodName>echo', -32700, /call:2:/],
    ['<other a="b"/>', -32600, /no XML-RPC methodCall/],
    [withValue('<int>1.5</int>'), -32600, /"1.5" is no XML-RPC value of type <int>/],
    [withValue('x', 'constructor'), -32601, /no method constructor here. There are: echo, keys/],
  ])('answers %j with a fault', async (body, faultCode, message) => {
    expect(await answer(body)).toEqual({ fault: { faultCode, faultString: expect.stringMatching(message) } });
  });
});
