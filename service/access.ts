import { createHash, randomBytes } from 'node:crypto';
import type { Broker } from '../leasing/broker.ts';
import { formatSeconds } from '../model/units.ts';
import type { Caller, Role } from './caller.ts';
import { ServiceError } from './errors.ts';

export interface TokenRecord extends Caller {
  readonly id: string;
  readonly created: number;
  readonly expires?: number;
  readonly revoked?: number;
}

/** Bearer tokens. The ledger holds only their hashes, so neither it nor a backup of it lets anyone in. */
export class Access {
  constructor(private readonly tokens: Broker['tokens']) {}

  /** True from the first token on, also once all are revoked. */
  async isRequired(): Promise<boolean> {
    return this.tokens.everIssued();
  }

  /** The one time that the token's text is known. */
  async issue(name: string, role: Role, expiry?: Date | number): Promise<TokenRecord & { token: string }> {
    const expires = expiry === undefined ? undefined : Number(expiry);
    if (expires !== undefined && !(new Date(expires).getTime() > Date.now()))
      throw new ServiceError('bad-request', 'A token must expire at a time that is still to come.');
    const token = `sv_${randomBytes(32).toString('base64url')}`;
    const record = { id: randomBytes(6).toString('hex'), name, role, created: Date.now(), expires };
    await this.tokens.add({ ...record, hash: hashOf(token) });
    return { ...record, token };
  }

  async revoke(id: string): Promise<void> {
    if (!(await this.tokens.revoke(id))) throw new ServiceError('not-found', `No token in use has the id ${id}.`);
  }

  async list(): Promise<TokenRecord[]> {
    return (await this.tokens.list()).map(({ hash: _, ...record }) => record);
  }

  async identify(token: string | undefined): Promise<Caller> {
    if (!token) throw new ServiceError('unauthenticated', 'This server needs a bearer token.');
    const record = await this.tokens.findByHash(hashOf(token));
    if (!record) throw new ServiceError('unauthenticated', 'The token is unknown or revoked.');
    if (record.expires !== undefined && record.expires <= Date.now())
      throw new ServiceError('unauthenticated', `The token expired at ${formatSeconds(record.expires)}.`);
    return { name: record.name, role: record.role };
  }
}

/** A token is 256 random bits, so a fast hash is as safe as a slow one. */
function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
