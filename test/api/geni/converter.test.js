import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ORCA } from '../../../ontology/terms.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { link, node, path, port, rspec } from '../../support/rspec/documents.js';
import { find, parse, textIn } from '../../support/rspec/inspect.js';
import { domainsOf, read } from '../../support/rspec/pipeline.js';
import { schemaErrors } from '../../support/rspec/schemas.js';
import { startServer } from '../../support/server.js';
import { methodCall, post } from '../../support/xmlrpc.js';

let server;
beforeAll(async () => {
  server = await startServer();
}, 60_000);
afterAll(() => server.stop());

/** Apache's client, which ORCA uses, sends strings with no `string` element. */
const call = (method, ...parameters) =>
  post(
    `${server.url}/ndl-conversion/`,
    methodCall(`ndlConverter.${method}`, ...parameters).replace(/<\/?string>/g, ''),
  );

const RACK = 'exogeni.net:rcivmsite';
const PAIR = rspec(
  node('a', { at: RACK, type: 'XOSmall' }) + node('b') + link('ab', ['a:0', 'b:0'], { capacity: '100' }),
);

async function requestFrom(method, ...parameters) {
  const { err, ret, msg } = await call(method, ...parameters);
  expect({ err, msg }).toEqual({ err: false });
  expect(ret).toContain('<rdf:RDF');
  return readRequest(await read(ret)).request;
}

describe('the converter', () => {
  it.each([
    ['requestFromRSpec2', PAIR.replace('geni.net/resources/rspec/3', 'protogeni.net/resources/rspec/2')],
    ['requestFromRSpec3', PAIR],
  ])('%s gives a request for a day, under names of its own', async (method, text) => {
    const [one, other] = [await requestFrom(method, text, 'RDF-XML'), await requestFrom(method, text, 'RDF-XML')];
    expect(one).toMatchObject({
      nodes: [{ id: `${one.id}a`, domain: `${ORCA}rcivmsite.rdf#rcivmsite/Domain` }, { id: `${one.id}b` }],
      links: [{ bandwidth: 100_000 }],
      term: { duration: 86_400_000 },
    });
    expect(one.id).toMatch(/^http:\/\/geni-orca\.renci\.org\/owl\/[\da-f-]{36}#$/);
    expect(other.id).not.toBe(one.id);
  });

  it("takes a term in ORCA's spelling", async () => {
    const { term } = await requestFrom(
      'requestFromRSpec3',
      PAIR,
      '2100-10-06 14:36:02 -0400',
      '2100-10-08 20:00:00 +0000',
      'RDF-XML',
    );
    const [start, end] = [Date.parse('2100-10-06T18:36:02Z'), Date.parse('2100-10-08T20:00:00Z')];
    expect(term).toEqual({ start, end, duration: end - start });
  });

  it("turns a link to another testbed into a stitch port, and asks for none of that testbed's nodes", async () => {
    const hops = [
      [1, port('far.example', 'in'), '1012'],
      [2, port('exogeni.net:rciNet', 'Rci:1:ethernet'), '1012'],
    ];
    const text = rspec(
      node('a', { at: RACK }) + node('b', { at: 'far.example' }) + link('ab', ['a:0', 'b:0']) + path('ab', hops),
    );
    expect(await requestFrom('requestFromRSpec3', text, 'RDF-XML')).toMatchObject({
      nodes: [{ kind: 'vm' }],
      stitchPorts: [{ port: `${ORCA}rciNet.rdf#Rci/1/ethernet`, tags: [1012, 1012] }],
    });
  });

  it.each([
    ['requestFromRSpec3', ['<rspec type="request">\n<node>', 'RDF-XML'], /request:2: /],
    [
      'requestFromRSpec3',
      ['<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>', 'my-slice'],
      /not a request RSpec/,
    ],
    ['requestFromRSpec3', [PAIR, 'YAML'], /"YAML" is neither/],
    [
      'requestFromRSpec3',
      [PAIR, '2100-02-31 00:00:00 +0000', '2100-04-01 00:00:00 +0000', 'RDF-XML'],
      /start: .* is not a time/,
    ],
    ['requestFromRSpec3', [PAIR, '2100-02-02 00:00:00 +0000', '2100-02-01 00:00:00 +0000', 'RDF-XML'], /is not after/],
    ['requestFromRSpec3', [PAIR], /parameters are strings/],
    ['manifestToRSpec3', [PAIR, 'slice'], /no manifest/],
    ['adToRSpec3', [7], /parameters are strings/],
    ['adToRSpec3', [PAIR], /not an advertisement/],
    ['adsToRSpec3', [''], /empty/],
  ])('%s answers bad input with err, not a fault (%#)', async (method, parameters, message) => {
    expect(await call(method, ...parameters)).toEqual({ err: true, msg: expect.stringMatching(message) });
  });
});

describeWithShared("the converter, on ORCA's files", () => {
  const file = (name) => readFileSync(sharedFile(`corpus/exogeni/${name}`), 'utf8');
  const joined = (models) =>
    ` ORCA Core: 5.0 build 1\n${models.map((model, n) => `${model}\n${'*'.repeat(40)} [${n}] \n`).join('')}There are ${models.length} domains\n`;

  it('manifestToRSpec3 names the slice', async () => {
    const urn = 'urn:publicid:IDN+example+slice+one';
    const { ret } = await call('manifestToRSpec3', file('manifests/mp-modify-manifest.rdf'), urn);
    expect(schemaErrors(ret, 'manifest')).toEqual([]);
    expect(find(parse(ret), 'geni_slice_info')[0].attributes).toMatchObject({ urn });
    expect(find(parse(ret), 'login')[0].attributes).toMatchObject({ authentication: 'ssh-keys', username: 'root' });
  }, 30_000);

  it("adToRSpec3 names another testbed's port by its URN", async () => {
    const { ret } = await call('adToRSpec3', file('ads/bbnNet.rdf'));
    const far = port('instageni.gpolab.bbn.com', 'procurve2:5.24.gpo-eg');
    const border = find(parse(ret), 'link').find((each) => textIn(each, 'remoteLinkId') === far);
    expect(textIn(border, 'vlanRangeAvailability')).toBe('2400-2500');
  }, 30_000);

  it('adsToRSpec3 takes many models in one text, or none', async () => {
    const { ret } = await call(
      'adsToRSpec3',
      joined(['bbnvmsite', 'bbnNet', 'ion'].map((name) => file(`ads/${name}.rdf`))),
    );
    expect(schemaErrors(ret, 'advertisement')).toEqual([]);
    expect((await domainsOf(ret)).map(({ name }) => name)).toEqual(['bbnNet', 'bbnvmsite', 'ion']);
    expect(find(parse((await call('adsToRSpec3', joined([]))).ret), 'node')).toEqual([]);
  }, 30_000);

  it("adsToRSpec3 joins a site's delegations", async () => {
    const delegation = (suffix, type) => `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
      xmlns:t="${ORCA}topology.owl#" xmlns:d="${ORCA}domain.owl#" xmlns:l="${ORCA}layer.owl#" xmlns:c="${ORCA}collections.owl#">
      <t:Device rdf:about="${ORCA}site.rdf#site/Domain/${suffix}"><d:hasService><d:NetworkService rdf:about="${ORCA}site.rdf#service">
      <l:availableLabelSet><l:LabelSet rdf:about="${ORCA}site.rdf#${suffix}"><d:hasResourceType rdf:resource="${ORCA}compute.owl#${type}"/><c:size>4</c:size>
      </l:LabelSet></l:availableLabelSet></d:NetworkService></d:hasService></t:Device></rdf:RDF>`;
    const { ret } = await call(
      'adsToRSpec3',
      joined([delegation('vm', 'VM'), delegation('baremetalce', 'BareMetalCE')]),
    );
    expect(await domainsOf(ret)).toMatchObject([
      { name: 'site', pools: [{ capacity: { units: 4 } }, { capacity: { units: 4 } }] },
    ]);
  }, 30_000);
});
