import { request } from 'node:https';
import { text } from 'node:stream/consumers';
import { inflateSync } from 'node:zlib';
import { Service } from '../../../../../api/library.ts';
import { projectFile } from '../../../../support/requirements.js';
import { link, node, rspec } from '../../../../support/rspec/documents.js';
import { methodCall, resultOf } from '../../../../support/xmlrpc.js';
import { certificateMaker, urn } from './certificates.js';
import { credential } from './credentials.js';

export const AUTHORITY = 'example:test';
export const RSPEC_3 = { geni_rspec_version: { type: 'GENI', version: '3' } };

/** Two sites of the sample federation, and a circuit between them. */
export const PAIR = rspec(
  node('left', { at: 'harbor' }) + node('right', { at: 'summit' }) + link('circuit', ['left:0', 'right:0']),
);

/** The different states of a reply's slivers, or its output if it has none. */
export function statesOf({ value, output }) {
  if (!value) return output;
  const slivers = value.geni_slivers ?? value;
  return [...new Set(slivers.map((sliver) => `${sliver.geni_allocation_status} ${sliver.geni_operational_status}`))];
}

export const unpacked = (packed) => inflateSync(Buffer.from(packed, 'base64')).toString();
export const sfa = (given) => ({ geni_type: 'geni_sfa', geni_version: '3', geni_value: given.text ?? given });

/** A root, its two users, a server certificate, and a maker of slices. */
export function federationOfTrust() {
  const maker = certificateMaker();
  const root = maker.issue(urn(AUTHORITY, 'authority', 'sa'));
  const [alice, bob] = ['alice', 'bob'].map((name) => maker.issue(urn(AUTHORITY, 'user', name), root));
  const server = maker.issue('server', root, { names: 'IP:127.0.0.1' });
  const slice = (name) => maker.issue(urn(AUTHORITY, 'slice', name), root);
  return { ...maker, root, alice, bob, server, slice };
}

/** Posts over TLS as `user`, who may be undefined. */
export function postAs(trust, user, url, body, { method = 'POST', headers } = {}) {
  const identity = { cert: user?.chain.join(''), key: user?.key, ca: trust.root.pem, checkServerIdentity: () => {} };
  return new Promise((resolve, reject) => {
    const answered = async (response) => resolve({ status: response.statusCode, text: await text(response) });
    request(url, { method, headers, ...identity }, answered)
      .on('error', reject)
      .end(body);
  });
}

export async function openAggregate(trust, options = {}) {
  const service = await Service.open({ ads: [projectFile('fixtures/federation')], ...options });
  const geni = { certificate: trust.server.file, key: trust.server.keyFile, trustedRoots: [trust.root.file] };
  const server = await service.listen({ geni });
  let slices = 0;

  async function send(user, body, url = server.aggregateUrl) {
    const reply = resultOf((await postAs(trust, user, url, body)).text);
    return { ...reply, code: reply.code?.geni_code };
  }
  const call = (user, name, ...parameters) => send(user, methodCall(name, ...parameters));

  /** The holder of a credential. `v2` and `v3` put in the slice and the credential, and take the other parameters. */
  function holder(given) {
    const { owner, target, text } = given;
    const takesList = (name) => !['Allocate', 'Shutdown'].includes(name);
    return {
      credential: given,
      urn: target.urn,
      v2: (name, ...rest) => call(owner, name, target.urn, [text], ...rest),
      v3: (name, ...rest) => call(owner, name, takesList(name) ? [target.urn] : target.urn, [sfa(text)], ...rest),
      lease: () => service.broker.findByName(target.urn),
    };
  }

  return {
    service,
    server,
    send,
    call,
    holder,
    newSlice: (terms) => holder(credential({ owner: trust.alice, target: trust.slice(`s-${++slices}`), ...terms })),
    async close() {
      await server.close();
      await service.close();
    },
  };
}
