import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dumbbell, site } from '../api/support/documents.js';
import { running } from '../api/support/running.js';
import { folderOf } from '../support/folders.js';
import { selvedge } from '../support/server.js';
import { mutantsOf, runs } from './mutants.js';

const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');
const REQUEST = sample('request.jsonld');
const RSPEC = sample('request.rspec');
const ads = ['fixtures/federation'];
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

describe('a body', () => {
  it("gives the clean file's result under any type, in the character set that it or its type names", async () => {
    const { call } = await running();
    const convert = async (body, type) =>
      (await call('POST', '/v1/convert?to=turtle', body, { 'content-type': type })).text;
    for (const [clean, body, type] of [
      [REQUEST, latin1(REQUEST), 'application/ld+json; charset=ISO-8859-1'],
      [REQUEST, latin1(REQUEST), 'text/plain;Charset="latin1"'],
      [REQUEST, utf16(REQUEST).swap16(), 'application/json; charset=utf-16be'],
      [REQUEST, utf16(`\uFEFF${REQUEST}`), 'application/json; charset=utf-8'],
      [REQUEST, REQUEST, 'text/turtle; charset=binary'],
      [REQUEST, REQUEST, 'no type at all'],
      [RSPEC, RSPEC, 'text/xml; charset=ISO-8859-1'],
      [RSPEC, latin1(RSPEC.replace('UTF-8', 'ISO-8859-1')), 'application/json; charset=utf-8'],
    ]) {
      const expected = await convert(clean, 'text/plain');
      expect(expected).toContain('déjà vu');
      expect(await convert(body, type), type).toBe(expected);
    }
    expect(await convert(latin1(REQUEST), 'application/json')).toContain('it is not valid UTF-8 text');
  });

  it('keeps the signs that windows-1252 adds to Latin-1, and ignores the charset of a page that it quotes', async () => {
    const { call } = await running();
    const convert = async (body) => (await call('POST', '/v1/convert?to=turtle', body)).text;
    expect(await convert(latin1(RSPEC.replace('UTF-8', 'windows-1252').replace('vu', '\x93\x80\x94')))).toContain(
      'déjà “€”',
    );
    expect(await convert(REQUEST.replace('echo', "echo '<meta charset=latin1>'"))).toContain('déjà vu');
  });

  it('is stored as the text that its character set makes of it', async () => {
    const { call } = await running();
    const headers = { 'content-type': 'application/json; charset=ISO-8859-1' };
    expect((await call('PUT', '/v1/advertisements/lake', latin1(sample('oscars.json')), headers)).status).toBe(201);
    expect((await call('GET', '/v1/advertisements/lake')).text).toContain('zürich');
  });

  it('of JSON is refused in few words, however many values or faults it has', async () => {
    const { call } = await running();
    const put = async (body) => (await call('PUT', '/v1/quotas/someone', body)).json;
    expect(await put(`[${'{},'.repeat(600_000)}0]`)).toMatchObject({
      status: 413,
      detail: 'request body: it has more than 1000000 values',
    });
    const strays = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`key${n}`, n]));
    expect((await put(JSON.stringify(strays))).detail).toHaveLength(2000);
  });

  it('is said not to be compressed, if only its header says so', async () => {
    const { json } = await (await running()).call('POST', '/v1/embed', REQUEST, { 'content-encoding': 'gzip' });
    expect(json.detail).toBe('The body is not compressed as Content-Encoding says: incorrect header check.');
  });

  it('finds a domain whose accents it writes as separate characters', async () => {
    const { call } = await running({
      ads: [folderOf({ 'east.ttl': site('east', 'zürich'), 'zürich.ttl': site('zürich', 'east') })],
    });
    const { json } = await call('POST', '/v1/embed', dumbbell({ right: 'zu\u0308rich' }));
    expect(json.nodes[1].domain).toBe('https://zürich.example/net#zürich');
  });

  it.each([
    ['elements', '<a/>'.repeat(100_001)],
    ['attributes', '<a b="" c=""/>'.repeat(50_001)],
  ])('of XML-RPC gets a fault if it has too many %s', async (what, inside) => {
    const { text } = await (await running()).call('POST', '/ndl-conversion/', `<methodCall>${inside}</methodCall>`);
    expect(text).toContain(`it has more than 100000 ${what}`);
  });

  const conversion = (rspec) =>
    `<methodCall><methodName>ndlConverter.requestFromRSpec3</methodName><params>
     <param><value>${escaped(rspec)}</value></param><param><value>RDF-XML</value></param></params></methodCall>`;
  it.each(
    [
      ['POST', '/v1/embed?format=rspec', RSPEC],
      ['POST', '/v1/embed?format=rdfxml', REQUEST],
      ['POST', '/v1/convert?to=rspec', REQUEST],
      ['POST', '/v1/convert?to=rspec', sample('topology.nml')],
      ['POST', '/v1/convert?to=rdfxml', sample('advertisement.rspec')],
      ['POST', '/v1/slices', REQUEST],
      ['PUT', '/v1/advertisements/lake', sample('advertisement.rspec')],
      ['PUT', '/v1/quotas/someone', '{\n"cores": 64,\n"memory": 100000\n}\n'],
      ['POST', '/ndl-conversion/', RSPEC, conversion],
      ['POST', '/sparql', sample('query.rq')],
    ].map(([method, path, text, wrap = String]) => ({ method, path, text, wrap })),
  )('that is damaged never makes $method $path fail', { timeout: 300_000 }, async ({ method, path, text, wrap }) => {
    const { call } = await running({ ads, workers: false, budget: 2000 });
    const send = (body) => call(method, path, wrap(body), { 'content-type': 'application/sparql-query' });
    const clean = await send(text);
    expect([clean.status < 300, clean.text.includes('<fault>')], clean.text).toEqual([true, false]);
    const survives = fc.asyncProperty(mutantsOf(text), async (body) => {
      const { status, json } = await send(body);
      expect(status).toBeLessThan(500);
      if (path === '/v1/slices' && status === 201) await call('DELETE', `/v1/slices/${json.id}`);
    });
    await fc.assert(survives, runs(30));
  });
});

describe('the command', { timeout: 120_000 }, () => {
  it('reads a file under any name, and standard input', async () => {
    const saved = utf16(`\uFEFF${REQUEST.replaceAll('\n', '\r\n')}`);
    const file = join(folderOf({ 'été (2)/demande #1.XML': saved }), 'été (2)/demande #1.XML');
    const convert = (path, input) => selvedge(['convert', path, '--to', 'turtle'], { input });
    const [clean, ...others] = await Promise.all([convert('-', REQUEST), convert('-', saved), convert(file)]);
    expect(clean.stdout).toContain('déjà vu');
    expect(others).toEqual([clean, clean]);
  });

  it('imports an export that PowerShell saved, and not one whose accents were damaged', async () => {
    const [data, copy] = [folderOf(), folderOf()];
    const { call, close } = await running({ ads, data });
    expect((await call('POST', '/v1/slices', REQUEST.replace('vu', '\u2028'))).status).toBe(201);
    await close();
    const { stdout } = await selvedge(['export', '--data', data]);
    const load = (input) => selvedge(['import', '-', '--data', copy], { input });
    expect((await load(latin1(stdout))).stderr).toBe(
      'selvedge: standard input: it is not valid UTF-8 text; save it as UTF-8\n',
    );
    expect((await load(utf16(`\uFEFF${stdout.replaceAll('\n', '\r\n')}`))).status).toBe(0);
    expect((await selvedge(['export', '--data', copy])).stdout).toBe(stdout);
  });
});
