import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect } from 'vitest';
import { Service } from '../../../api/index.ts';
import { SITES } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';
import { call } from '../../support/server.js';

export const RUNAWAY = 'SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }';

/** One server for a whole suite, since its workers take a while to start. The fields are there once tests run. */
export function suiteServer(optionsOf = () => ({})) {
  const server = {};
  let listening;
  beforeAll(async () => {
    server.service = await Service.open({ ads: [folderOf(SITES)], ...optionsOf() });
    listening = await server.service.listen();
    server.url = listening.url;
    server.endpoint = `${listening.url}/sparql`;
  });
  afterAll(async () => {
    await listening.close();
    await server.service.close();
  });
  return server;
}

export function ask({ url }, query, { accept = '*/*', token, search = '' } = {}) {
  const headers = { 'content-type': 'application/sparql-query', accept };
  return call(url, 'POST', `/sparql${search}`, { body: query, headers, token });
}

/** The rows of JSON results, each as the list of its values. */
export const rowsOf = ({ head, results }) => results.bindings.map((row) => head.vars.map((name) => row[name]?.value));

export async function select(server, query, options) {
  const { status, json, text } = await ask(server, query, options);
  expect(status, text).toBe(200);
  return rowsOf(json);
}

export const refusalOf = ({ status, json }) => [status, json.reasons?.[0].code];

/** A server on loopback that keeps the calls that it gets. */
export function suiteMock(answer) {
  const mock = { calls: [] };
  const server = createServer(async (request, response) => {
    const call = { url: request.url, method: request.method, headers: request.headers, body: await text(request) };
    mock.calls.push(call);
    answer(call, response);
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    mock.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => server.close().closeAllConnections());
  return mock;
}
