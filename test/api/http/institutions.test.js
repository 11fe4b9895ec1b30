import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { SignJWT, UnsecuredJWT } from 'jose';
import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { folderOf } from '../../support/folders.js';
import { describeWith } from '../../support/requirements.js';
import { call, selvedge, startServer } from '../../support/server.js';
import { certificateMaker } from '../geni/aggregate/support/certificates.js';
import { dumbbell, SITES } from '../support/documents.js';
import { running } from '../support/running.js';

const whoIs = async (url, token) => {
  const { status, json } = await call(url, 'GET', '/v1/caller', { token });
  return status === 200 ? `${json.role} ${json.name}` : `${status} ${json.detail}`;
};

describe('a token that expires', () => {
  it('works until then, and says so afterwards', async () => {
    const { url, service } = await running();
    const { token } = await service.access.issue('guest', 'user', Date.now() + 600_000);
    const brief = await service.access.issue('guest', 'user', Date.now() + 60_000);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_001 });
    onTestFinished(() => vi.useRealTimers());
    expect(await whoIs(url, token)).toBe('user guest');
    expect(await whoIs(url, brief.token)).toMatch(/^401 The token expired at 20/);
    await expect(service.access.issue('late', 'user', 0)).rejects.toThrow(/still to come/);
  });

  it('is made with --expires', async () => {
    const made = await selvedge([
      'token',
      'create',
      'guest',
      '--expires',
      '2d',
      '--format',
      'json',
      '--data',
      folderOf(),
    ]);
    const { created, expires } = JSON.parse(made.stdout);
    expect(Math.round((expires - created) / 3_600_000)).toBe(48);
  });
});

describe('an OpenID Connect issuer', () => {
  async function startIssuer(port = 0) {
    const server = new OAuth2Server();
    await server.issuer.keys.generate('RS256');
    await server.start(port, '127.0.0.1');
    onTestFinished(() => server.listening && server.stop());
    server.issuer.url = `http://127.0.0.1:${server.address().port}`;
    const sign = (claims, options) =>
      server.issuer.buildToken({
        scopesOrTransform: (_, payload) =>
          Object.assign(payload, { aud: 'selvedge', sub: 'ada', roles: ['user'] }, claims),
        ...options,
      });
    return { server, sign, issuer: server.issuer.url };
  }

  it('names the owner and the role, beside tokens of the ledger', async () => {
    const { issuer, sign } = await startIssuer();
    const { url, caller } = await running({ listen: { oidc: { issuer, audience: 'selvedge' } } });
    expect(await whoIs(url)).toMatch(/^401/);
    expect(await whoIs(url, await sign({ roles: ['user', 'operator'] }))).toBe('operator oidc:ada');
    const { json: slice } = await call(url, 'POST', '/v1/slices', { token: await sign(), body: dumbbell() });
    expect(slice.owner).toBe('oidc:ada');
    expect((await (await caller('ada', 'user'))('GET', `/v1/slices/${slice.id}`)).status).toBe(404);
  });

  it('is refused a token with the wrong audience, issuer, time, signature or role', async () => {
    const [{ issuer, sign }, other] = [await startIssuer(), await startIssuer()];
    const { url } = await running({ listen: { oidc: { issuer, audience: 'selvedge' } } });
    const claims = { iss: issuer, aud: 'selvedge', sub: 'ada', roles: ['operator'], exp: 2 ** 32 };
    const refused = [
      [await sign({ aud: 'wiki' }), /^401.*"aud"/],
      [await sign({ iss: other.issuer }), /^401.*"iss"/],
      [await sign({}, { expiresIn: -60 }), /^401 The token has expired/],
      [await sign({ exp: undefined }), /^401.*"exp"/],
      [await sign({ sub: undefined }), /^401.*no sub/],
      [await other.sign({ iss: issuer }), /^401/],
      [new UnsecuredJWT(claims).encode(), /^401/],
      [await new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.alloc(32)), /^401/],
      [await sign({ roles: ['student'] }), /^403.*grants no role/],
    ];
    for (const [token, answer] of refused) expect(await whoIs(url, token)).toMatch(answer);
  });

  it('may be down at first, and may change its keys', async () => {
    const first = await startIssuer();
    const { port } = first.server.address();
    const { url } = await running({ listen: { oidc: { issuer: first.issuer, audience: 'selvedge' } } });
    const old = await first.sign();
    await first.server.stop();
    expect(await whoIs(url, old)).toMatch(/^503 The keys of/);
    await first.server.start(port, '127.0.0.1');
    first.server.issuer.url = first.issuer;
    await expect.poll(() => whoIs(url, old)).toBe('user oidc:ada');

    await first.server.stop();
    const fresh = await (await startIssuer(port)).sign();
    await expect.poll(() => whoIs(url, fresh)).toBe('user oidc:ada');
    expect(await whoIs(url, old)).toMatch(/^401/);
  });

  it("has its groups mapped to roles by the command's options", async () => {
    const { issuer, sign } = await startIssuer();
    const options = `--oidc-issuer ${issuer} --oidc-audience selvedge --oidc-name-claim email --oidc-roles-claim realm.groups
      --oidc-role operator=noc --oidc-role user=*`;
    const server = await startServer(options.split(/\s+/));
    onTestFinished(() => server.stop());
    const ada = { email: 'ada@example.edu', email_verified: true };
    expect(await whoIs(server.url, await sign({ ...ada, realm: { groups: ['noc'] } }))).toBe(
      'operator oidc:ada@example.edu',
    );
    expect(await whoIs(server.url, await sign({ ...ada, realm: { groups: ['provider'] } }))).toMatch(/^user/);
    expect(await whoIs(server.url, await sign({ ...ada, email_verified: false }))).toMatch(/^401/);
  });
});

describeWith('OpenSSL', spawnSync('openssl', ['version']).status === 0)('TLS', () => {
  const maker = certificateMaker();
  afterAll(maker.remove);
  const authority = () => maker.issue('urn:example:root', undefined, { ca: true });
  const root = authority();
  const own = maker.issue('urn:example:server', root, { names: 'IP:127.0.0.1' });

  it('is spoken by the server and by the commands', async () => {
    const server = await startServer(['--ads', folderOf(SITES), '--tls-cert', own.file, '--tls-key', own.keyFile]);
    onTestFinished(() => server.stop());
    expect(server.url).toMatch(/^https:/);
    const book = (env) => selvedge(['book', '-', '--server', server.url], { input: dumbbell(), env });
    expect((await book({ NODE_EXTRA_CA_CERTS: root.file })).stdout).toContain('is active');
    expect(await book()).toMatchObject({ status: 2, stderr: expect.stringContaining('certificate') });
  });

  it('lets a client certificate stand for a user', async () => {
    const tls = { certificate: own.file, key: own.keyFile, clientCa: [root.file] };
    const { url, service } = await running({ listen: { tls } });
    const ask = async ({ pem: cert, key } = {}, headers = {}) => {
      const sent = request(`${url}/v1/caller`, { ca: root.pem, cert, key, headers, agent: false }).end();
      return json((await once(sent, 'response'))[0]);
    };
    const peer = maker.issue('urn:example:peer', root);
    expect(await ask(peer)).toEqual({ name: 'cert:CN=urn.example.peer', role: 'user' });
    expect((await ask()).status).toBe(401);
    expect((await ask(maker.issue('urn:example:peer', authority()))).detail).toMatch(/certificate is not accepted/);
    const { token } = await service.access.issue('admin', 'operator');
    expect((await ask(peer, { authorization: `Bearer ${token}` })).name).toBe('admin');
  });
});
