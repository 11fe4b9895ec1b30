import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { z } from 'zod';
import { type Caller, ROLES, type Role } from './caller.ts';
import { ServiceError } from './errors.ts';

export interface OidcOptions {
  /** Its URL, exactly as its tokens spell it. */
  readonly issuer: string;
  /** What the issuer calls this server. A token that is meant for another service is refused. */
  readonly audience: string;
  /** The claim that names the owner. The default is `sub`, which an issuer never gives to two people. */
  readonly nameClaim?: string;
  /** The claim that lists roles or groups; `roles` by default. Dots lead into objects, as in `realm_access.roles`. */
  readonly rolesClaim?: string;
  /** For each role, the values of that claim that grant it; `*` is everyone. Without this, each role's own name does. */
  readonly roles?: Readonly<Partial<Record<Role, readonly string[]>>>;
}

const TIMEOUT_MS = 5000;
/** The least time between two questions to the issuer, so that made-up tokens cannot flood it. */
const COOLDOWN_MS = 1000;
const CLOCK_SKEW_SECONDS = 5;

const discoverySchema = z.object({ issuer: z.string(), jwks_uri: z.url() });

/** Accepts the bearer tokens of one OpenID Connect issuer. Its keys are fetched on need, and again when they change. */
export class OidcIssuer {
  #keys: Promise<JWTVerifyGetKey> | undefined;

  constructor(private readonly options: OidcOptions) {}

  async identify(token: string): Promise<Caller> {
    const { nameClaim = 'sub', rolesClaim = 'roles', roles } = this.options;
    const claims = await this.#verify(token);
    const name = claimAt(claims, nameClaim);
    // Many issuers let people type any address into their profile.
    if (typeof name !== 'string' || name === '' || (nameClaim === 'email' && claims.email_verified !== true))
      throw new ServiceError('unauthenticated', `The token has no ${nameClaim} that can name its owner.`);
    const stated = claimAt(claims, rolesClaim);
    const values = ['*', ...(rolesClaim === 'scope' ? `${stated}`.split(' ') : [stated].flat())];
    const role = ROLES.findLast((role) =>
      (roles ? (roles[role] ?? []) : [role]).some((value) => values.includes(value)),
    );
    if (!role) throw new ServiceError('forbidden', `The token's claim ${rolesClaim} grants no role here.`);
    // The prefix keeps someone whom the issuer calls `admin` from owning what a local token of that name does.
    return { name: `oidc:${name}`, role };
  }

  async #verify(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.options;
    const keyOf: JWTVerifyGetKey = async (...header) => {
      try {
        return await (await this.#discovered())(...header);
      } catch (error) {
        const isTokensFault = error instanceof errors.JOSEError && /MATCHING_KEY|NOT_SUPPORTED/.test(error.code);
        if (isTokensFault) throw error;
        throw new ServiceError('unavailable', `The keys of ${issuer} cannot be had: ${(error as Error).message}.`);
      }
    };
    try {
      const checks = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_SKEW_SECONDS };
      return (await jwtVerify(token, keyOf, checks)).payload;
    } catch (error) {
      if (!(error instanceof errors.JOSEError)) throw error;
      const problem = error instanceof errors.JWTExpired ? 'has expired' : `is not accepted: ${error.message}`;
      throw new ServiceError('unauthenticated', `The token ${problem}.`);
    }
  }

  #discovered(): Promise<JWTVerifyGetKey> {
    this.#keys ??= discoverKeys(this.options.issuer).catch((error: unknown) => {
      setTimeout(() => {
        this.#keys = undefined;
      }, COOLDOWN_MS).unref();
      throw error;
    });
    return this.#keys;
  }
}

async function discoverKeys(issuer: string): Promise<JWTVerifyGetKey> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
  const { data } = discoverySchema.safeParse(await response.json().catch(() => undefined));
  if (!data) throw new Error(`${url} answered ${response.status}, with no OpenID configuration`);
  if (data.issuer !== issuer) throw new Error(`it calls itself ${data.issuer}`);
  const keys = new URL(data.jwks_uri);
  if (keys.protocol !== 'https:' && keys.origin !== new URL(issuer).origin) throw new Error(`${keys} is not https`);
  return createRemoteJWKSet(keys, { timeoutDuration: TIMEOUT_MS, cooldownDuration: COOLDOWN_MS });
}

/** A claim's own name may hold dots, as when it is a URL. */
function claimAt(claims: JWTPayload, path: string): unknown {
  return (
    claims[path] ?? path.split('.').reduce<unknown>((value, key) => (value as JWTPayload | undefined)?.[key], claims)
  );
}
