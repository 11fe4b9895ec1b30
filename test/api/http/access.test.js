import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, it } from 'vitest';
import { cluster, dumbbell, growth, SITES } from '../support/documents.js';
import { running } from '../support/running.js';

/** `fetch` will not send a `Host` of the caller's choice. */
async function statusWith(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

describe('a server on loopback', () => {
  it('answers only to local names and to its own pages', async () => {
    const { url } = await running();
    const { port } = new URL(url);
    for (const [headers, status] of [
      [{ host: `localhost:${port}`, origin: `http://localhost:${port}` }, 200],
      [{ host: `[::1]:${port}` }, 200],
      [{ host: `rebound.example:${port}` }, 403],
      [{ host: '127.0.0.1.rebound.example' }, 403],
      [{ origin: 'https://elsewhere.example' }, 403],
      [{ origin: 'http://127.0.0.1:1' }, 403],
      [{ origin: 'null' }, 403],
    ]) {
      expect([headers, await statusWith(`${url}/v1/slices`, headers)]).toEqual([headers, status]);
    }
  });

  it('goes elsewhere, or behind a proxy, only with a token in its ledger', async () => {
    const { service } = await running();
    const proxied = { allowHosts: ['Broker.example'] };
    await expect(service.listen({ host: '0.0.0.0' })).rejects.toThrow(/needs authentication/);
    await expect(service.listen({ host: '' })).rejects.toThrow(/needs authentication/);
    await expect(service.listen(proxied)).rejects.toThrow(/needs authentication/);
    await service.access.issue('admin', 'operator');
    const server = await service.listen(proxied);
    const headers = { host: 'broker.example', origin: 'https://broker.example' };
    expect(await statusWith(`${server.url}/healthz`, headers)).toBe(200);
    await server.close();
  });
});

describe('tokens', () => {
  it('are needed on every route but the public ones from the first on, also once all are revoked', async () => {
    const { call, caller, service } = await running();
    expect((await call('GET', '/v1/slices')).status).toBe(200);
    const operator = await caller('admin', 'operator');
    expect((await operator('GET', '/v1/slices')).status).toBe(200);
    const basic = { authorization: `Basic ${btoa(`x:${operator.token}`)}` };
    expect((await call('GET', '/v1/slices', undefined, basic)).status).toBe(200);
    await service.access.revoke(operator.id);

    const { paths } = (await call('GET', '/openapi.json')).json;
    for (const [path, operations] of Object.entries(paths)) {
      for (const [method, { security }] of Object.entries(operations)) {
        if (security) continue;
        for (const send of [call, operator]) {
          const { status, headers } = await send(method.toUpperCase(), path.replace(/\{\w+\}/g, 'x'));
          expect([path, status, headers.get('www-authenticate')]).toEqual([path, 401, 'Bearer realm="selvedge"']);
        }
      }
    }
    expect((await call('GET', '/healthz')).status).toBe(200);
  });

  it('keep each role to its own routes', async () => {
    const { caller } = await running();
    const [user, provider] = [await caller('someone', 'user'), await caller('someone', 'provider')];
    await user('POST', '/v1/slices', dumbbell());
    for (const [send, ...sent] of [
      [user, 'PUT', '/v1/advertisements/east', SITES['east.ttl']],
      [user, 'DELETE', '/v1/advertisements/east'],
      [user, 'PUT', '/v1/quotas/someone', '{}'],
      [user, 'GET', '/v1/slices?owner=another'],
      [user, 'GET', '/metrics'],
      [provider, 'POST', '/v1/slices', dumbbell()],
      [provider, 'GET', '/v1/slices'],
      [provider, 'GET', '/v1/events'],
    ]) {
      expect([sent[1], (await send(...sent)).status]).toEqual([sent[1], 403]);
    }
    expect((await provider('POST', '/v1/embed', dumbbell())).status).toBe(200);
  });

  it('hide a slice from all but its owner and operators', async () => {
    const { caller } = await running();
    const [owner, other, operator] = [
      await caller('a', 'user'),
      await caller('b', 'user'),
      await caller('c', 'operator'),
    ];
    const key = { 'idempotency-key': 'same' };
    const { json: slice } = await owner('POST', '/v1/slices', cluster(1), key);
    const path = `/v1/slices/${slice.id}`;
    for (const sent of [
      ['GET', path],
      ['GET', `${path}?format=turtle`],
      ['GET', `${path}/history`],
      ['GET', `/v1/events?slice=${slice.id}`],
      ['PATCH', path, growth(1)],
      ['POST', `${path}/redeem`],
      ['POST', `${path}/renew`, '{"extend": 1}'],
      ['DELETE', path],
    ]) {
      expect([sent[1], (await other(...sent)).status]).toEqual([sent[1], 404]);
    }
    expect((await other('GET', '/v1/slices')).json.slices).toEqual([]);
    expect((await other('POST', '/v1/slices', cluster(1), key)).json.owner).toBe('b');
    expect((await operator('GET', path)).json).toEqual(slice);
    expect((await operator('GET', '/v1/slices?owner=a')).json.slices.map(({ id }) => id)).toEqual([slice.id]);
  });
});
