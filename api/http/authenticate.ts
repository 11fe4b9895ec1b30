import type { TLSSocket } from 'node:tls';
import type { Request } from 'express';
import type { Access } from '../../service/access.ts';
import { type Caller, LOCAL_OPERATOR } from '../../service/caller.ts';
import { ServiceError } from '../../service/errors.ts';
import type { OidcIssuer, OidcOptions } from '../../service/oidc.ts';
import { isLoopback } from './local-guard.ts';

export type Authenticator = (request: Request) => Promise<Caller>;

/** The ways in besides the ledger's own tokens. With either, every caller must say who they are. */
export interface OtherCredentials {
  readonly issuer?: OidcIssuer;
  readonly takesCertificates: boolean;
}

const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/** Until there is any way to identify callers, the server is on loopback and whoever reaches it is its operator. */
export function authenticator(access: Access, { issuer, takesCertificates }: OtherCredentials): Authenticator {
  let isRequired = issuer !== undefined || takesCertificates;
  return async (request) => {
    isRequired ||= await access.isRequired();
    if (!isRequired) return LOCAL_OPERATOR;
    const token = tokenOf(request);
    if (issuer && token && JWT.test(token)) return issuer.identify(token);
    return (takesCertificates && !token && certifiedCaller(request)) || access.identify(token);
  };
}

export async function openIssuer(options: OidcOptions): Promise<OidcIssuer> {
  const url = URL.parse(options.issuer);
  if (!(url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname))))
    throw new ServiceError('bad-request', 'The OpenID Connect issuer must be an https URL, or one on loopback.');
  if (!options.audience) throw new ServiceError('bad-request', 'The OpenID Connect issuer needs an audience.');
  return new (await import('../../service/oidc.ts')).OidcIssuer(options);
}

/** The user whose certificate the handshake verified, by its subject. */
function certifiedCaller(request: Request): Caller | undefined {
  const socket = request.socket as TLSSocket;
  const certificate = socket.getPeerX509Certificate();
  if (!certificate) return undefined;
  const name = certificate.subject?.replaceAll('\n', ',') || certificate.subjectAltName;
  if (!socket.authorized || !name) {
    const problem = socket.authorizationError ?? 'it names nobody';
    throw new ServiceError('unauthenticated', `The client certificate is not accepted: ${problem}.`);
  }
  // A browser sends its certificate by itself, also with the calls that another site's page makes.
  const origin = request.get('Origin');
  if (origin !== undefined && URL.parse(origin)?.host !== request.get('Host'))
    throw new ServiceError('forbidden', `Pages from ${origin} may not call this server.`);
  return { name: `cert:${name}`, role: 'user' };
}

/** XML-RPC clients can send a token only as the password in a URL, which arrives as `Basic`. */
function tokenOf(request: Request): string | undefined {
  const [, scheme = '', credentials = ''] = /^(Bearer|Basic) +(\S+)$/i.exec(request.get('Authorization') ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return credentials;
  return Buffer.from(credentials, 'base64').toString().split(':').at(-1);
}
