import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { xsdErrors } from '../../support/xsd.js';
import { messageOf, NETWORK, PROVIDER } from './support/messages.js';
import { control, openProvider } from './support/network.js';
import { soon } from './support/requester.js';

const wire = (path) => sharedFile(`corpus/nsi/wire/${path}`);
const CAPTURED_AT = Date.parse('2027-01-02T12:00:49Z');

/**
 * Sends a folder's calls as they were captured, but with our connection ids, our requester's address, and times moved
 * on to now. Gives what each led to: its error id, or the name of its confirmation.
 */
async function replay(folder) {
  const { requester, service } = await openProvider({ ads: [wire('documents/topology.nml.xml')] });
  control(service);
  const files = readdirSync(wire(folder)).sort();
  const read = (file) => readFileSync(wire(`${folder}/${file}`), 'utf8');
  const shift = Date.now() - CAPTURED_AT;
  const ids = new Map();
  const outcomes = {};
  for (const file of files.filter((name) => name.endsWith('.request.xml'))) {
    const body = read(file)
      .replace(/(?<=<replyTo>)[^<]*/, requester.replyTo)
      .replace(/(?<=<connectionId>)[^<]*/, (id) => ids.get(id) ?? id)
      .replace(/(?<=Time>)\d[^<]*/g, (time) => new Date(Date.parse(time) + shift).toISOString());
    const reply = await requester.post(body);
    const capturedReply = file.replace('request', 'reply');
    if (reply.name === 'reserveResponse' && files.includes(capturedReply)) {
      ids.set(messageOf(read(capturedReply)).get('connectionId'), reply.get('connectionId'));
    }
    const isLater = reply.name === 'reserveResponse' || reply.name === 'acknowledgment';
    const answer = isLater ? await requester.callbackFor({ correlationId: reply.get('correlationId') }) : reply;
    outcomes[file.slice(0, 2)] = answer.get('errorId') ?? answer.name;
    // Both real requesters had the data plane's news before their next call.
    const next = files.slice(files.indexOf(file) + 1).find((name) => /request|dataPlane/.test(name));
    const isUp = file.includes('provision');
    if (next?.includes('dataPlane'))
      await soon(() => requester.states(answer.get('connectionId'))).toContain(`${isUp}`);
  }
  return { outcomes, requester };
}

const LIFE = [
  'reserveConfirmed',
  'reserveCommitConfirmed',
  'provisionConfirmed',
  'releaseConfirmed',
  'terminateConfirmed',
];

describeWithShared("real requesters' calls", () => {
  it('from onsa are answered as OpenNSA did, but for the bandwidth that it did not count', async () => {
    const { outcomes, requester } = await replay('onsa');
    expect(['01', '03', '05', '15', '18'].map((number) => outcomes[number])).toEqual(LIFE);
    expect(['22', '24', '26', '28', '30'].map((number) => outcomes[number])).toEqual(LIFE);
    expect(outcomes).toMatchObject({
      '08': 'querySummarySyncConfirmed',
      '09': 'queryRecursiveConfirmed',
      11: '00704',
      12: '00701',
      // The captured topology states no capacity, so nothing limits this one.
      13: 'reserveConfirmed',
      20: '00201',
      21: '00203',
    });
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true', 'dataPlaneStateChange false']);
  });

  it("from SURF's proxy take a connection through its life", async () => {
    const { outcomes, requester } = await replay('aggregator-proxy-vs-mock');
    expect(['02', '04', '08', '15', '20'].map((number) => outcomes[number])).toEqual(LIFE);
    expect(Object.values(outcomes).filter((name) => !name.endsWith('Confirmed'))).toEqual([]);
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true', 'dataPlaneStateChange false']);
  });

  it('that OpenNSA refused for a start that had just passed are confirmed', async () => {
    expect((await replay('aggregator-proxy-vs-opennsa')).outcomes['02']).toBe('reserveConfirmed');
  });
});

describeWithShared("the provider's documents", () => {
  it('lead from discovery to STPs of ESnet that can be reserved', async () => {
    const { call, url, requester } = await openProvider({ ads: [sharedFile('corpus/networks/esnet-oscars.json')] });
    const discovery = (await call('GET', '/nsi/discovery')).text;
    expect(xsdErrors(discovery, 'nsi/schema/documents/ogf_nsi_discovery_nsa_v1_0.xsd')).toEqual([]);
    expect(discovery).toContain(`id="${PROVIDER}"`);
    const { all } = messageOf(discovery);
    expect([all('networkId'), all('href')]).toEqual([[NETWORK], [`${url}/nsi/connection`, `${url}/nsi/topology`]]);

    const topology = (await call('GET', '/nsi/topology')).text;
    expect(xsdErrors(topology, 'nsi/schema/documents/nmlbase.xsd')).toEqual([]);
    const ports = domainsOf([await describeText(topology)]).flatMap((domain) => domain.ports.map(({ id }) => id));
    const [from, to] = ['bost-cr6:1_1_c19_1', 'wash-cr6:lag-50'].map((name) => `${NETWORK}:${name}`);
    expect(ports).toEqual(expect.arrayContaining([from, to]));
    await requester.commit({ from, to });
  });
});
