import { gzipSync } from 'node:zlib';
import Ajv from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { readDescription, readManifest } from '../../../api/index.ts';
import { MAX_DOCUMENT_BYTES } from '../../../ontology/text.ts';
import { checkPlan } from '../../support/plan-checker.js';
import { cluster, codesOf, domainId, dumbbell, SELF_LOOP, SITES, site } from '../support/documents.js';
import { running } from '../support/running.js';

describe('POST /v1/embed', () => {
  it('gives a sound plan whatever the Content-Type, and books nothing', async () => {
    const { call, service } = await running();
    const body = dumbbell({ bootScript: 'a=1&b=%41+c' });
    const { json: plan } = await call('POST', '/v1/embed', body);
    const { request } = await service.planner.read({ name: 'request', content: body });
    expect(checkPlan(service.federation.substrate.domains, request, plan)).toEqual([]);
    for (const type of ['application/x-www-form-urlencoded', 'application/json', 'text/xml; charset=nonsense', 'x']) {
      expect((await call('POST', '/v1/embed', body, { 'content-type': type })).json).toEqual(plan);
    }
    expect((await call('POST', '/v1/embed', gzipSync(body), { 'content-encoding': 'gzip' })).json).toEqual(plan);
    expect((await call('POST', '/v1/embed', Buffer.from(`\uFEFF${body}`, 'utf16le'))).json).toEqual(plan);
    expect((await call('GET', '/v1/slices')).json.slices).toEqual([]);
  });

  it('gives the manifest by Accept or by ?format=', async () => {
    const { call } = await running();
    const { json: plan } = await call('POST', '/v1/embed', dumbbell());
    for (const accept of ['text/turtle', 'application/rdf+xml', 'application/ld+json', 'application/n-triples']) {
      const { type, text } = await call('POST', '/v1/embed', dumbbell(), { accept });
      expect(type).toBe(accept);
      expect(readManifest(await readDescription({ name: accept, content: text }))).toEqual(plan);
    }
    const typeFor = async (accept, query = '') =>
      (await call('POST', `/v1/embed${query}`, dumbbell(), { accept })).type;
    expect(await typeFor('application/json;q=0.5, text/turtle; charset=UTF-8')).toBe('text/turtle');
    expect(await typeFor('application/xml')).toBe('application/rspec+xml');
    expect(await typeFor('text/html,application/xml;q=0.9,*/*;q=0.8')).toBe('application/json');
    expect(await typeFor('application/json', '?format=dot')).toBe('text/vnd.graphviz');
    expect((await call('POST', '/v1/embed', dumbbell(), { accept: 'image/png' })).status).toBe(406);
  });

  it('answers each kind of failure with its status and a problem document', async () => {
    const { call } = await running();
    const bomb = gzipSync(Buffer.alloc(MAX_DOCUMENT_BYTES + 1, ' '));
    for (const [status, outcome, ...sent] of [
      [400, 'unreadable', 'POST', '/v1/embed'],
      [400, 'unreadable', 'POST', '/v1/embed', '<rdf:RDF xmlns:rdf="urn:x">\n<cut'],
      [400, 'unreadable', 'POST', '/v1/embed', 'not gzip', { 'content-encoding': 'gzip' }],
      [400, 'unreadable', 'POST', '/v1/embed', new FormData()],
      [400, 'unreadable', 'GET', '/v1/slices/%E0%A4%A'],
      [400, 'bad-request', 'POST', '/v1/embed?format=pdf', dumbbell()],
      [400, 'bad-request', 'POST', '/v1/slices?tickets=true', dumbbell()],
      [400, 'bad-request', 'GET', '/v1/slices?status=active'],
      [404, 'not-found', 'GET', '/v1/slices/unknown?_=1'],
      [413, 'too-large', 'POST', '/v1/embed', Buffer.alloc(MAX_DOCUMENT_BYTES + 1, ' ')],
      [413, 'too-large', 'POST', '/v1/embed', bomb, { 'content-encoding': 'gzip' }],
      [422, 'invalid', 'POST', '/v1/embed', SELF_LOOP],
      [422, 'invalid', 'POST', '/v1/embed', SITES['east.ttl']],
      [409, 'infeasible', 'POST', '/v1/embed', dumbbell({ bandwidth: 2e9 }), { accept: 'text/turtle' }],
      [404, 'not-found', 'GET', '/v1/nothing'],
      [405, 'method-not-allowed', 'GET', '/v1/embed'],
    ]) {
      const answer = await call(...sent);
      expect([answer.status, answer.type]).toEqual([status, 'application/problem+json']);
      const reason = { code: expect.any(String), message: expect.any(String), element: expect.any(String) };
      expect(answer.json).toMatchObject({ status, outcome, title: expect.any(String), reasons: [reason] });
    }
  });

  it('is undecided, with 409, when the budget ends first', async () => {
    const { call } = await running({ budget: 1 });
    expect((await call('POST', '/v1/embed', dumbbell())).json).toMatchObject({ status: 409, outcome: 'undecided' });
  });
});

describe('large jobs', () => {
  const padding = '\n'.repeat(100_000);

  it('get from a worker thread what they would get inline, around what is booked', async () => {
    const [threaded, inline] = [await running(), await running({ workers: false })];
    for (const { call } of [threaded, inline]) await call('POST', '/v1/slices', cluster(4000));
    const answers = [];
    for (const sent of [
      ['/v1/embed', cluster(200)],
      ['/v1/embed?format=turtle', cluster(200) + padding],
      ['/v1/embed?format=rspec', cluster(200)],
      ['/v1/convert?to=ntriples', dumbbell() + padding],
      ['/v1/validate', `${padding}<cut`],
    ]) {
      const { status, text } = await threaded.call('POST', ...sent);
      expect(text).toBe((await inline.call('POST', ...sent)).text);
      answers.push(status);
    }
    expect(answers).toEqual([200, 200, 200, 200, 400]);
    const { json } = await threaded.call('POST', '/v1/embed', cluster(1001));
    expect(json.reasons[0]).toMatchObject({ needed: 1001, free: 1000, retryable: true });
  });

  it('see an advertisement that was published after the worker last ran', async () => {
    const { call } = await running();
    expect((await call('POST', '/v1/embed', cluster(200))).status).toBe(200);
    await call('PUT', '/v1/advertisements/east', site('east', 'west', { servers: 199 }));
    expect((await call('POST', '/v1/embed', cluster(200))).status).toBe(409);
  });
});

describe('POST /v1/validate and /v1/convert', () => {
  it('checks requests, their bindings, and advertisements', async () => {
    const { call } = await running();
    const validate = async (body, query = '') => (await call('POST', `/v1/validate${query}`, body)).json;
    expect(await validate(dumbbell({ bandwidth: 2e9 }))).toEqual({ outcome: 'valid', reasons: [], warnings: [] });
    expect(await validate(SELF_LOOP)).toMatchObject({ status: 422, outcome: 'invalid' });
    const mistyped = await validate(dumbbell({ right: 'wets' }));
    expect(codesOf(mistyped)).toEqual(['unknown-domain']);
    expect(mistyped.detail).toContain(domainId('west'));

    const revised = site('east', 'west', { servers: 1 });
    expect((await validate(SITES['east.ttl'])).outcome).toBe('valid');
    expect((await validate(revised)).outcome).toBe('invalid');
    expect((await validate(revised, '?name=east')).outcome).toBe('valid');
    expect((await call('GET', '/v1/advertisements/east')).text).toBe(SITES['east.ttl']);
  });

  it('converts to a document that gives the same plan', async () => {
    const { call } = await running();
    const { json: plan } = await call('POST', '/v1/embed', dumbbell());
    for (const to of ['turtle', 'rdfxml', 'jsonld', 'ntriples']) {
      const { text } = await call('POST', `/v1/convert?to=${to}`, dumbbell());
      expect((await call('POST', '/v1/embed', text)).json).toEqual(plan);
    }
    expect((await call('POST', '/v1/convert?to=turtle', SELF_LOOP)).status).toBe(200);
    expect((await call('POST', '/v1/convert', dumbbell())).json.detail).toMatch(/query to: .*turtle/);
  });
});

describe('GET /openapi.json', () => {
  it('describes what the server really answers', async () => {
    const { call } = await running();
    const { json: openapi } = await call('GET', '/openapi.json');
    const ajv = new Ajv({ strict: false, validateFormats: false });
    const { json: slice } = await call('POST', '/v1/slices', dumbbell());
    for (const [method, path, body] of [
      ['post', '/v1/embed', dumbbell()],
      ['post', '/v1/embed', SELF_LOOP],
      ['post', '/v1/validate', dumbbell()],
      ['put', '/v1/advertisements/{name}', site('east', 'west', { tags: '300' })],
      ['get', '/v1/advertisements'],
      ['get', '/v1/federation'],
      ['get', '/v1/slices'],
      ['get', '/v1/slices/{id}'],
      ['get', '/v1/slices/{id}/history'],
      ['delete', '/v1/slices/{id}'],
    ]) {
      const url = path.replace('{id}', slice.id).replace('{name}', 'east');
      const { status, type, json } = await call(method.toUpperCase(), url, body);
      const { content } = openapi.paths[path][method].responses[status];
      const check = ajv.compile({ ...content[type].schema, components: openapi.components });
      expect([path, check(json), check.errors, check({})]).toEqual([path, true, null, false]);
    }
    const to = openapi.paths['/v1/convert'].post.parameters[0];
    expect(to).toMatchObject({
      name: 'to',
      in: 'query',
      required: true,
      schema: { enum: expect.arrayContaining(['rspec']) },
    });
  });
});
