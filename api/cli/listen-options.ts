import { type Command, InvalidArgumentError } from 'commander';
import { ROLES, type Role } from '../../service/caller.ts';
import type { ListenOptions } from '../http/server.ts';
import { UsageError } from './io.ts';
import { DEFAULT_PORT, repeated, wholeNumber } from './options.ts';

type RoleGrants = Partial<Record<Role, string[]>>;

/** The options of `serve` that say where it listens, and whom it lets in. */
export interface ListenFlags {
  readonly host: string;
  readonly port: number;
  readonly allowHost?: readonly string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly tlsClientCa?: readonly string[];
  readonly https?: true;
  readonly oidcIssuer?: string;
  readonly oidcAudience?: string;
  readonly oidcNameClaim?: string;
  readonly oidcRolesClaim?: string;
  readonly oidcRole?: RoleGrants;
  readonly trustedRoots?: readonly string[];
  readonly geniHost?: string;
  readonly geniPort?: number;
  readonly nsiId?: string;
  readonly nsiCallback?: readonly string[];
}

/** ExoGENI's. */
const GENI_PORT = 11_443;

export function addListenOptions(command: Command): Command {
  return command
    .optionsGroup('Listening:')
    .option('--port <n>', 'the port; 0 takes any that is free', portNumber, DEFAULT_PORT)
    .option('--host <address>', 'where to listen; anywhere but loopback needs authentication', '127.0.0.1')
    .option('--allow-host <name>', "a reverse proxy's name, for Host and Origin (may repeat)", repeated)
    .option('--tls-cert <file>', 'speak TLS with this certificate')
    .option('--tls-key <file>', "that certificate's key")
    .option('--tls-client-ca <file>', 'accept users with certificates from this authority (may repeat)', repeated)
    .optionsGroup('OpenID Connect:')
    .option('--oidc-issuer <url>', 'accept the bearer tokens of this issuer')
    .option('--oidc-audience <name>', 'what those tokens must have as their audience')
    .option('--oidc-name-claim <claim>', 'the claim that names the owner (default: sub)')
    .option('--oidc-roles-claim <claim>', 'the claim that lists roles or groups (default: roles)')
    .option('--oidc-role <role=value>', 'a value of that claim that grants a role, or * for all (may repeat)', grant)
    .optionsGroup('NSI:')
    .option('--nsi-id <urn>', 'be an NSI provider, with this id')
    .option(
      '--nsi-callback <origin>',
      'where callbacks may go, such as https://example.net:9443 (may repeat)',
      repeated,
    )
    .optionsGroup('The GENI aggregate:')
    .option('--trusted-roots <path>', 'be an aggregate for the users of these authorities (may repeat)', repeated)
    .option('--geni-port <n>', `its TLS port (default: ${GENI_PORT})`, portNumber)
    .option('--geni-host <address>', 'where it listens (default: as --host)')
    .option('--https', 'with --trusted-roots, use --tls-cert for the HTTP API too');
}

export function listenOptionsOf(flags: ListenFlags): ListenOptions {
  const { host, port, allowHost, tlsCert, tlsKey, tlsClientCa, https, trustedRoots, geniHost, geniPort } = flags;
  const files = tlsCert && tlsKey ? { certificate: tlsCert, key: tlsKey } : undefined;
  if ((trustedRoots ?? geniHost ?? geniPort) !== undefined && !(trustedRoots && files))
    throw new UsageError('The GENI aggregate needs all of --trusted-roots, --tls-cert and --tls-key.');
  if ((tlsCert ?? tlsKey ?? tlsClientCa ?? https) !== undefined && !files)
    throw new UsageError('TLS needs both --tls-cert and --tls-key.');
  if (flags.nsiCallback && flags.nsiId === undefined) throw new UsageError('--nsi-callback needs --nsi-id.');
  // An aggregate's certificate comes from a GENI authority, which the API's clients would not trust.
  const isForApi = !trustedRoots || https || tlsClientCa;
  return {
    host,
    port,
    allowHosts: allowHost,
    tls: files && isForApi ? { ...files, clientCa: tlsClientCa } : undefined,
    oidc: oidcOptionsOf(flags),
    nsi: flags.nsiId === undefined ? undefined : { id: flags.nsiId, callbacks: flags.nsiCallback },
    geni: files && trustedRoots && { ...files, trustedRoots, host: geniHost, port: geniPort ?? GENI_PORT },
  };
}

function oidcOptionsOf(flags: ListenFlags): ListenOptions['oidc'] {
  const { oidcIssuer: issuer, oidcAudience: audience, oidcRole: roles } = flags;
  const { oidcNameClaim: nameClaim, oidcRolesClaim: rolesClaim } = flags;
  if (issuer && audience) return { issuer, audience, nameClaim, rolesClaim, roles };
  if ((issuer ?? audience ?? nameClaim ?? rolesClaim ?? roles) === undefined) return undefined;
  throw new UsageError('OpenID Connect needs both --oidc-issuer and --oidc-audience.');
}

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65_535) throw new InvalidArgumentError('It must be at most 65535.');
  return port;
}

function grant(text: string, earlier: RoleGrants = {}): RoleGrants {
  const [, name, value = ''] = /^(\w+)=(.+)$/.exec(text) ?? [];
  const role = ROLES.find((role) => role === name);
  if (!role) throw new InvalidArgumentError(`It must be one of ${ROLES.join(', ')}, then = and a value.`);
  return { ...earlier, [role]: repeated(value, earlier[role]) };
}
