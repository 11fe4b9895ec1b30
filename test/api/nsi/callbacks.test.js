import { describe, expect, it, onTestFinished } from 'vitest';
import { Service } from '../../../api/index.ts';
import { writeConfig } from '../../controller/support/deployment.js';
import { asWebService, listen, memoryProvider } from '../../controller/support/provider.js';
import { folderOf } from '../../support/folders.js';
import { startServer } from '../../support/server.js';
import { criteria, PROVIDER, tag } from './support/messages.js';
import { ACROSS, control, openProvider, triangle } from './support/network.js';
import { openRequester, soon } from './support/requester.js';

describe('a callback', () => {
  it('goes only to an origin that the operator listed, and follows no redirect', async () => {
    const { requester, service } = await openProvider();
    let strayCalls = 0;
    const stranger = await listen((_, response) => response.end(`${++strayCalls}`));
    const disguised = stranger.replace('//', `//${new URL(requester.origin).host}@`);
    for (const replyTo of [stranger, disguised, 'file:///callback', 'no address']) {
      expect((await requester.send('reserve', criteria(ACROSS), { replyTo })).get('errorId')).toBe('00302');
    }
    expect([...service.broker.liveSlices()]).toEqual([]);

    requester.refuse = (_, response) =>
      requester.attempts.length < 3 && response.writeHead(307, { location: stranger }).end();
    await requester.change('reserve', undefined, criteria(ACROSS));
    expect([requester.attempts.length, strayCalls]).toEqual([3, 0]);
  });

  it('is not needed: with no replyTo, the result is there to be asked for', async () => {
    const { requester } = await openProvider();
    const id = (await requester.send('reserve', criteria(ACROSS), { replyTo: undefined })).get('connectionId');
    await soon(async () => (await requester.send('queryResultSync', tag('connectionId', id))).xml).toContain(
      'reserveConfirmed',
    );
    expect(requester.attempts).toEqual([]);
  });

  it('that is not taken holds up later notifications, but no result', async () => {
    const { requester, service } = await openProvider();
    control(service);
    requester.refuse = ({ name }, response) => name === 'dataPlaneStateChange' && response.writeHead(503).end();
    const id = await requester.commit(ACROSS);
    await requester.change('provision', id);
    await soon(() => requester.states(id)).toContain('true');
    await requester.change('release', id);
    await soon(() => requester.states(id)).toContain('false');
    requester.refuse = undefined;
    await soon(requester.notifications).toEqual(['dataPlaneStateChange true', 'dataPlaneStateChange false']);
  });

  it.each([
    [{ id: 'a.example' }, 'An NSI id is a URN'],
    [{ id: PROVIDER, callbacks: ['https://aggregator.example/only/here'] }, 'with no path'],
  ])('with the options %j has no server to come from', async (nsi, words) => {
    const service = await Service.open();
    onTestFinished(() => service.close());
    await expect(service.listen({ nsi })).rejects.toThrow(words);
  });
});

describe('kill -9', () => {
  it('straight after each acknowledgment loses no call, no state and no callback', async () => {
    const requester = await openRequester();
    const { handler, things } = memoryProvider();
    const controller = writeConfig({
      handlers: [{ type: 'webhook', url: await asWebService(handler) }],
      claimSeconds: 1,
    });
    const options = ['--data', folderOf(), '--ads', triangle(), '--controller', controller];
    let server;
    onTestFinished(() => server.stop('SIGKILL'));
    async function restart() {
      await server?.stop('SIGKILL');
      requester.refuse = undefined;
      server = await startServer([...options, '--nsi-id', PROVIDER, '--nsi-callback', requester.origin]);
      requester.url = server.url;
    }
    async function survive(operation, id, content = '') {
      requester.refuse = (_, response) => response.writeHead(503).end();
      const reply = await requester.send(operation, tag('connectionId', id) + content);
      await restart();
      const callback = await requester.callbackFor(reply);
      expect(callback.name).toBe(`${operation}Confirmed`);
      const again = await requester.send(operation, tag('connectionId', id) + content, reply);
      expect(again.xml).toBe(reply.xml);
      return callback.get('connectionId');
    }

    await restart();
    const id = await survive('reserve', undefined, criteria(ACROSS));
    await survive('reserveCommit', id);
    await survive('provision', id);
    await soon(() => requester.notifications().at(-1)).toBe('dataPlaneStateChange true');
    await survive('reserve', id, criteria({ capacity: 300, version: 2 }));
    await survive('reserveCommit', id);
    await survive('release', id);
    await soon(() => requester.notifications().at(-1)).toBe('dataPlaneStateChange false');
    await survive('terminate', id);

    expect(await requester.states(id)).toBe('ReserveStart Released Terminated false');
    expect((await requester.send('queryResultSync', tag('connectionId', id))).all('resultId')).toHaveLength(7);
    const { slices } = (await server.call('GET', '/v1/slices')).json;
    expect([slices.map(({ state }) => state), things.size]).toEqual([['closed'], 0]);
  });
});
