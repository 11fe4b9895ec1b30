import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { advertisement, manager, node, port, rspec } from '../../support/rspec/documents.js';
import { find, parse, pathsIn } from '../../support/rspec/inspect.js';
import { schemaErrors } from '../../support/rspec/schemas.js';
import { startServer } from '../../support/server.js';
import { across } from '../../support/stitching.js';
import { methodCall, post } from '../../support/xmlrpc.js';

const [A, B] = [port('a.example', 'sw:1'), port('b.example', 'sw:1')];

let server;
beforeAll(async () => {
  server = await startServer();
  await server.call('PUT', '/v1/advertisements/a', { body: advertisement('a.example', { 'sw:1': [B, '100-110'] }) });
  await server.call('PUT', '/v1/advertisements/b', { body: advertisement('b.example', { 'sw:1': [A, '105-120'] }) });
}, 60_000);
afterAll(() => server.stop());

const send = (body) => post(`${server.url}/geni/xmlrpc`, body);
const computePath = (request_rspec, request_options = {}) =>
  send(methodCall('ComputePath', { slice_urn: 'urn:publicid:IDN+example+slice+s', request_rspec, request_options }));

describeWithShared("stitcher's captured calls", () => {
  const replay = (name) => send(readFileSync(sharedFile(`corpus/rspec/wire/scs-${name}.xml`)));

  it('GetVersion', async () => {
    const url = `${server.url}/geni/xmlrpc`;
    expect(await replay('GetVersion')).toMatchObject({
      geni_api: 2,
      code: { geni_code: 0 },
      value: { interface: 'scs', url, geni_api_versions: { 2: url }, geni_request_rspec_versions: { version: '3' } },
    });
  });

  it('ListAggregates', async () => {
    const entry = (name) => [name, { urn: manager(name), url: `https://${name}/am` }];
    expect((await replay('ListAggregates')).value).toEqual({
      geni_aggregate_list: Object.fromEntries(['a.example', 'b.example'].map(entry)),
    });
  });

  it.each(['ComputePath', 'ComputePath-routing-profile'])('%s', async (name) => {
    const { code, value } = await replay(name);
    expect(code).toEqual({ geni_code: 0 });
    expect(pathsIn(value.service_rspec)).toEqual({
      ab: [
        ['1', A, '105', '105-110'],
        ['2', B, '105', '105-110'],
      ],
    });
    expect(schemaErrors(value.service_rspec, 'request')).toEqual([]);
    const first = {
      hop_urn: A,
      aggregate_urn: manager('a.example'),
      aggregate_url: 'https://a.example/am',
      import_vlans: false,
    };
    const second = {
      hop_urn: B,
      aggregate_urn: manager('b.example'),
      aggregate_url: 'https://b.example/am',
      import_vlans: true,
    };
    const workflow = { dependencies: [first, { ...second, dependencies: [first] }] };
    expect(value.workflow_data).toEqual({ ab: workflow, '##all_paths_merged##': workflow });
  });
});

describe('the stitching service', () => {
  it.each([
    ['XML that is cut off', '<rspec type="request">\n<node', 1, /request_rspec:2:/],
    ['an advertisement', rspec('', 'advertisement'), 1, /not a request RSpec/],
    ['a request with no link', rspec(node('a')), 1, /Nothing to stitch/],
    ['a capacity that is no number', across(1, { capacity: 'fast' }), 1, /Line 4: .*l0.*fast/],
    ['too much bandwidth', across(1, { capacity: '2G' }), 3, /Line 4: .*l0.*\[insufficient-bandwidth\]/],
    ['an unknown aggregate', across().replace('b.example', 'nowhere.example'), 3, /nowhere\.example/],
    ['a number', 5, 1, /request_rspec: /],
  ])('answers %s with its own code', async (_, request, geni_code, message) => {
    expect(await computePath(request)).toEqual({ code: { geni_code }, output: expect.stringMatching(message) });
  });

  it('offers only what is not booked, and books nothing', async () => {
    const offered = async () => pathsIn((await computePath(across())).value.service_rspec).l0[0].slice(2);
    const { json: slice } = await server.call('POST', '/v1/slices', { body: across() });
    expect([await offered(), await offered()]).toEqual(Array(2).fill(['106', '106-110']));

    const { text } = await server.call('GET', `/v1/slices/${slice.id}`, {
      headers: { accept: 'application/rspec+xml' },
    });
    expect(pathsIn(text).l0.map(([, , tag]) => tag)).toEqual(['105', '105']);
    expect(find(parse(text), 'node')[0].attributes.sliver_id).toBe(`urn:publicid:IDN+a.example+sliver+${slice.id}:a`);

    await server.call('DELETE', `/v1/slices/${slice.id}`);
    expect(await offered()).toEqual(['105', '105-110']);
  });
});
