import type { Request } from 'express';
import type { Access } from '../../service/access.ts';
import { type Caller, LOCAL_OPERATOR } from '../../service/caller.ts';

export type Authenticator = (request: Request) => Promise<Caller>;

/** Until the ledger has a token, the server is on loopback and whoever reaches it is its operator. */
export function bearerAuthenticator(access: Access): Authenticator {
  let isRequired = false;
  return async (request) => {
    isRequired ||= await access.isRequired();
    if (!isRequired) return LOCAL_OPERATOR;
    return access.identify(tokenOf(request));
  };
}

/** XML-RPC clients can send a token only as the password in a URL, which arrives as `Basic`. */
function tokenOf(request: Request): string | undefined {
  const [, scheme = '', credentials = ''] = /^(Bearer|Basic) +(\S+)$/i.exec(request.get('Authorization') ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return credentials;
  return Buffer.from(credentials, 'base64').toString().split(':').at(-1);
}
