import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { describeWithPostgres, startPostgres } from '../../support/postgres.js';
import { describeWith } from '../../support/requirements.js';
import { startServer } from '../../support/server.js';
import { certificateMaker } from '../geni/aggregate/support/certificates.js';
import { running } from '../support/running.js';
import { criteria, envelope, messageOf, PROVIDER, tag } from './support/messages.js';
import { ACROSS, control, triangle } from './support/network.js';
import { openRequester, soon } from './support/requester.js';

describeWith('OpenSSL', spawnSync('openssl', ['version']).status === 0)('a provider with TLS', () => {
  it('knows a requester by its certificate, and shows its own when it calls back', async () => {
    const maker = certificateMaker();
    onTestFinished(maker.remove);
    const root = maker.issue('urn:example:root', undefined, { ca: true });
    const [own, peer, other] = ['own', 'peer', 'other'].map((name) =>
      maker.issue(name, root, { names: 'IP:127.0.0.1' }),
    );
    const callers = [];
    const listener = createServer(
      { cert: peer.pem, key: peer.key, ca: root.pem, requestCert: true },
      (call, response) => {
        callers.push(call.socket.getPeerCertificate().subject.CN);
        response.end();
      },
    ).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    onTestFinished(() => listener.close());
    const replyTo = `https://127.0.0.1:${listener.address().port}`;
    const tls = ['--tls-cert', own.file, '--tls-key', own.keyFile, '--tls-client-ca', root.file];
    const options = ['--ads', triangle(), ...tls, '--nsi-id', PROVIDER, '--nsi-callback', replyTo];
    const server = await startServer(options, { env: { NODE_EXTRA_CA_CERTS: root.file } });
    onTestFinished(() => server.stop());
    const send = async ({ pem: cert, key }, operation, content = '') => {
      const sent = request(`${server.url}/nsi/connection`, { method: 'POST', ca: root.pem, cert, key, agent: false });
      sent.end(envelope(operation, content, { correlationId: `urn:uuid:${randomUUID()}`, replyTo }));
      const [response] = await once(sent, 'response');
      return { status: response.statusCode, ...messageOf(await text(response)) };
    };

    const id = (await send(peer, 'reserve', criteria(ACROSS))).get('connectionId');
    await soon(() => callers).toEqual(['own']);
    expect((await send(peer, 'querySummarySync')).get('reservationState')).toBe('ReserveHeld');
    expect((await send(other, 'terminate', tag('connectionId', id))).get('errorId')).toBe('00203');
    expect((await send({}, 'querySummarySync')).status).toBe(401);
  });
});

describeWithPostgres('providers on one database', () => {
  it('take turns with a connection, and tell each thing once', async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.stop);
    const requester = await openRequester();
    const options = {
      database: await postgres.createDatabase(),
      ads: [triangle()],
      listen: { nsi: { id: PROVIDER, callbacks: [requester.origin] } },
    };
    const [one, other] = [await running(options), await running(options)];
    control(one.service);
    const at = ({ url }) => Object.assign(requester, { url });

    const id = (await at(one).change('reserve', undefined, criteria(ACROSS))).get('connectionId');
    await at(other).change('reserveCommit', id);
    await at(one).change('provision', id);
    await soon(() => at(other).states(id)).toBe('ReserveStart Provisioned Created true');
    await at(other).change('terminate', id);
    await soon(() => at(one).states(id)).toBe('ReserveStart Provisioned Terminated false');
    expect((await requester.send('queryNotificationSync', tag('connectionId', id))).all('active')).toEqual([
      'true',
      'false',
    ]);
    expect((await requester.send('queryResultSync', tag('connectionId', id))).all('resultId')).toHaveLength(4);
  });
});
