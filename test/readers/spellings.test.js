import { describe, expect, it } from 'vitest';
import { READERS, sample, sourceOf } from './readers.js';

const declaring = (encoding, text) => text.replace('encoding="UTF-8"', `encoding="${encoding}"`);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const isXml = (text) => text.startsWith('<?xml');
const isJson = (text) => text.startsWith('{');

/** Every number that is a whole attribute, element or value. */
const NUMBER =
  /(?<=(?<!version|[ :]id)="|(?<!boolean)>|(?<!"(?:id|a|b)"): |: ")\d+(?:\.\d+)?(?=["<]|,? ?["}\n])|(?<=[a-z] )\d+(?= [;.])/g;
const numbers = (spell) => (text) => text.replace(NUMBER, spell);
const inXml = (save) => (text) => (isXml(text) ? save(text) : undefined);
const inJson = (save) => (text) => (isJson(text) ? save(text) : undefined);

const WAYS = {
  'with a byte-order mark': (text) => `\uFEFF${text}`,
  'in UTF-16': (text) => utf16(`\uFEFF${declaring('UTF-16', text)}`),
  'in big-endian UTF-16': (text) => utf16(`\uFEFF${declaring('UTF-16', text)}`).swap16(),
  'in UTF-16 under a stale declaration': inXml((text) => utf16(`\uFEFF${text}`)),
  'in UTF-8 under a stale declaration': inXml((text) => declaring('utf-16', text)),
  'in Latin-1, as declared': inXml((text) => Buffer.from(declaring('ISO-8859-1', text), 'latin1')),
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'after blank lines': (text) => `\n \t\n${text}`,
  'with no-break spaces in its headers': (text) => text.replace(/^# (\w+): /gm, '#\u00a0$1:\u00a0'),
  'after a comment': inJson((text) => `// Mine.\n/* All\nmine. */ ${text}`),
  'with other prefixes': inXml((text) => text.replace(/\b(sv|nml|rdf)(?=[:=])/g, 'my-$1')),
  'with leading zeros': inXml(numbers((number) => `00${number}`)),
  'with signed numbers': inXml(numbers((number) => `+${number}`)),
  'with padded numbers': inXml(numbers((number) => ` ${number} `)),
  'with padded flags': inXml((text) => text.replace(/(?<=[">])(true|false)(?=["<])/g, ' $1 ')),
  'with flags in capitals': inXml((text) =>
    text.replace(/(?<=[">])(true|false)(?=["<])/g, (flag) => flag.toUpperCase()),
  ),
  'with decimal points': numbers((number) => (number.includes('.') ? number : `${number}.00`)),
  'with exponents': numbers((number) => Number(number).toExponential().toUpperCase()),
};

describe.each(Object.entries(READERS))('%s', (_, { text, read }) => {
  const ways = Object.entries(WAYS).filter(([, save]) => ![undefined, text].includes(save(text)));

  it.each(ways)('means the same %s', async (_, save) => {
    const clean = await read(sourceOf(text));
    expect(clean.reasons).toBeUndefined();
    expect(await read(sourceOf(Buffer.from(save(text))))).toEqual(clean);
  });
});

describe('a request as it is typed', () => {
  const { read } = READERS['a JSON-LD request'];
  const typed = (clean, instead) => read(sourceOf(sample('request.jsonld').replaceAll(clean, instead)));

  it.each(['.5d', 'P.5D', '12  Hours', '+1.2e1 h', '0.25d, 360 min'])('lasts 12 hours if it says %s', async (text) => {
    expect((await typed('12h', text)).request.term.duration).toBe(12 * 3600_000);
  });

  it('has no duration of PT1.2.3H', async () => {
    expect((await typed('12h', 'PT1.2.3H')).reasons).toMatchObject([{ code: 'unreadable-value' }]);
  });

  it.each(['1e2 Mbit/s', '100\u00a0MBit/s', '+.1  Gbps'])('asks for 100 Mbit/s if it says %s', async (text) => {
    expect((await typed('100000000', `"${text}"`)).request.links[0].bandwidth).toBe(1e8);
  });

  it('may have spaces in its ids', async () => {
    const [first, second] = (await typed('#café', '#my café')).request.nodes;
    expect([first.id, ...second.dependsOn]).toEqual(new Array(2).fill('selvedge:/request#my%20café'));
  });

  it.each([
    ['2048', '02048', ':7: it is not JSON: comma expected, at 02048'],
    ['"duration"', '“duration”', ':5: it is not JSON: invalid symbol, at “duration”'],
    ['"duration"', '\u00a0"duration"', ':5: it is not JSON: invalid symbol, at <U+00A0>"duration"'],
    ['"id": "#wire"', '"type": " Link "', ':11: " Link " is not a key or type'],
  ])('is shown what is wrong where %s became %s', async (clean, instead, message) => {
    await expect(typed(clean, instead)).rejects.toThrow(message);
  });
});
