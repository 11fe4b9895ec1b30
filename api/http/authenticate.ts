import type { Request } from 'express';
import type { Access } from '../access.ts';
import { type Caller, LOCAL_OPERATOR } from '../caller.ts';

export type Authenticator = (request: Request) => Promise<Caller>;

/** Until the ledger has a token, the server is on loopback and whoever reaches it is its operator. */
export function bearerAuthenticator(access: Access): Authenticator {
  let isRequired = false;
  return async (request) => {
    isRequired ||= await access.isRequired();
    if (!isRequired) return LOCAL_OPERATOR;
    return access.identify(/^Bearer +(\S+)$/i.exec(request.get('Authorization') ?? '')?.[1]);
  };
}
