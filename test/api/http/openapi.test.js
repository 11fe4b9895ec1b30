import { OpenAPIClientAxios } from 'openapi-client-axios';
import { describe, expect, it } from 'vitest';
import { projectFile } from '../../support/requirements.js';
import { SITES } from '../support/documents.js';
import { running } from '../support/running.js';

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );

describe('a client that is generated from /openapi.json', () => {
  it('publishes, books, modifies, renews and closes, and is told of refusals', async () => {
    const { url, service } = await running({ ads: null });
    const { token } = await service.access.issue('admin', 'operator');
    const axiosConfigDefaults = { baseURL: url, proxy: false, headers: { authorization: `Bearer ${token}` } };
    const client = await new OpenAPIClientAxios({ definition: `${url}/openapi.json`, axiosConfigDefaults }).init();
    const short = (facts) => ({ '@context': 'urn:selvedge:context', ...facts });

    await client.publishAdvertisement('east', SITES['east.ttl'], { headers: { 'content-type': 'text/turtle' } });
    const at = (name) => `https://west.example/net#${name}`;
    const west = short({
      id: at('west'),
      type: 'Domain',
      pools: { id: at('vms'), resourceType: 'VM', cores: 8 },
      ports: { id: at('uplink'), linkTo: 'https://east.example/net#uplink', bandwidth: '1 Gbit/s' },
    });
    expect((await client.publishAdvertisement('west', west)).data.domains).toEqual([at('west')]);

    const nodes = ['east', 'west'].map((domain) => ({ id: `#${domain}`, domain, size: 'XOSmall' }));
    const links = { id: '#wire', connects: ['#east', '#west'], bandwidth: 1e8 };
    const { data: slice } = await client.bookSlice(
      { ticket: false },
      short({ image: 'SiteDefaultImage', nodes, links }),
    );
    const widen = (bandwidth) =>
      client.modifySlice(slice.id, short({ type: 'Modify', changes: { subject: '#wire', bandwidth } }));
    expect((await widen(5e8)).data.links[0].bandwidth).toBe(5e8);
    await expect(widen(5e9)).rejects.toMatchObject({ response: { status: 409, data: { outcome: 'infeasible' } } });
    const { term } = (await client.renewSlice(slice.id, { extend: 3600 })).data;
    expect(Date.parse(term.end) - Date.parse(slice.term.end)).toBe(3_600_000);
    expect((await client.closeSlice(slice.id)).data.state).toBe('closed');
  });
});

describe('/openapi.json', () => {
  it('gives every operation its own id, a tag, its refusals, and a body that generators can send', async () => {
    const { json: openapi } = await (await running()).call('GET', '/openapi.json');
    const operations = operationsOf(openapi);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    for (const { operationId, tags, security, responses, requestBody, parameters, path } of operations) {
      const types = Object.keys(requestBody?.content ?? { 'application/json': {} });
      expect({
        operationId,
        tags: tags.length,
        isSendable: types.some((type) => /^application\/(json|octet-stream|x-www-form-urlencoded)$/.test(type)),
        isGuarded: '401' in responses,
        inPath: parameters.filter((parameter) => parameter.in === 'path').length,
      }).toEqual({
        operationId: expect.stringMatching(/^[a-z]\w+$/),
        tags: 1,
        isSendable: true,
        isGuarded: security.length > 0,
        inPath: path.split('{').length - 1,
      });
    }
    const references = [...JSON.stringify(openapi).matchAll(/"\$ref":"([^"]*)"/g)].map(([, target]) => target);
    expect(
      references.filter((target) => !(target.replace('#/components/schemas/', '') in openapi.components.schemas)),
    ).toEqual([]);
  });

  it('has examples that work on the sample federation', async () => {
    const { call } = await running({ ads: [projectFile('fixtures/federation')] });
    const operations = operationsOf((await call('GET', '/openapi.json')).json);
    const exampleOf = ({ requestBody }) => JSON.stringify(requestBody?.content['application/json']?.example);
    const booking = exampleOf(operations.find(({ operationId }) => operationId === 'bookSlice'));
    const { id } = (await call('POST', '/v1/slices', booking)).json;
    const examples = operations.filter(exampleOf);
    expect(examples.length).toBeGreaterThan(10);
    for (const operation of examples) {
      const path = operation.path
        .replace('{id}', id)
        .replace(/\{\w+\}/, 'example')
        .replace('/convert', '/convert?to=turtle')
        .replace('/manifest', '/manifest?format=turtle');
      const { status, json } = await call(operation.method.toUpperCase(), path, exampleOf(operation));
      expect([path, status < 300 || json.detail]).toEqual([path, true]);
    }
  });

  it('has XML examples that work', async () => {
    const { call } = await running({ listen: { nsi: { id: 'urn:ogf:network:example.net:2030:nsa' } } });
    const answers = {};
    for (const { path, requestBody } of operationsOf((await call('GET', '/openapi.json')).json)) {
      const xml = requestBody?.content['text/xml'];
      if (xml) answers[path] = (await call('POST', path, xml.example)).text;
    }
    expect(answers).toEqual({
      '/ndl-conversion/': expect.stringContaining('request:Reservation'),
      '/geni/xmlrpc': expect.stringContaining('geni_api_versions'),
      '/nsi/connection': expect.stringContaining('querySummarySyncConfirmed'),
    });
  });
});
