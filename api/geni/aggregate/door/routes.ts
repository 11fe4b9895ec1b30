import { X509Certificate } from 'node:crypto';
import type { DetailedPeerCertificate, TLSSocket } from 'node:tls';
import type { Request, Response } from 'express';
import type { Logger } from 'pino';
import type { Service } from '../../../../service/service.ts';
import { originOf, type Route } from '../../../http/route.ts';
import { xmlRpcRoute } from '../../../http/xmlrpc-route.ts';
import { AGGREGATE_PATH, STITCHING_ROUTE } from '../../routes.ts';
import { stitchingMethods } from '../../stitching-service.ts';
import { type Chain, trustedUrn } from '../credentials/certificates.ts';
import { aggregateMethods } from '../methods.ts';

const VERSIONS = [
  { api: 3, path: AGGREGATE_PATH },
  { api: 2, path: `${AGGREGATE_PATH}/2` },
] as const;

/** All that the TLS port serves. They are `public` only to bearer tokens: the handshake has let the caller in. */
export function tlsRoutes(service: Service, roots: readonly X509Certificate[], log: Logger): Route[] {
  const aggregates = VERSIONS.map(({ api, path }) =>
    xmlRpcRoute(
      { id: `callAggregateV${api}`, path, summary: `GENI's aggregate manager API, version ${api}`, access: 'public' },
      (request) => {
        const { locals } = request.res as Response;
        return aggregateMethods({
          api,
          enter() {
            const caller = trustedUrn(chainOf(request), roots, service.broker.now());
            locals.caller = caller;
            return { service, roots, caller, url: originOf(request) + AGGREGATE_PATH };
          },
          observe(method, code, fault) {
            locals.code = `${method} ${code}`;
            if (fault) log.error({ error: (fault as Error).stack, path }, 'failed');
          },
        });
      },
    ),
  );
  const stitching = xmlRpcRoute({ ...STITCHING_ROUTE, access: 'public' }, (request) =>
    stitchingMethods(service, originOf(request) + STITCHING_ROUTE.path, originOf(request) + AGGREGATE_PATH),
  );
  return [...aggregates, stitching];
}

function chainOf({ socket }: Request): Chain {
  const chain = new Set<DetailedPeerCertificate>([(socket as TLSSocket).getPeerCertificate(true)]);
  // A root is its own issuer, which ends the loop.
  for (const { issuerCertificate } of chain) if (issuerCertificate) chain.add(issuerCertificate);
  return [...chain].map(({ raw }) => new X509Certificate(raw)) as unknown as Chain;
}
