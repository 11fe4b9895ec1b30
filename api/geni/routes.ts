import type { Request } from 'express';
import { ServiceError } from '../../service/errors.ts';
import type { Service } from '../../service/service.ts';
import { originOf, type Route, route } from '../http/route.ts';
import { XML_RPC, xmlBody, xmlRpcRoute } from '../http/xmlrpc-route.ts';

export const AGGREGATE_PATH = '/orca/xmlrpc';

export const STITCHING_ROUTE = {
  id: 'callStitchingService',
  path: '/geni/xmlrpc',
  summary: "GENI's stitching computation service, over XML-RPC",
};

const CONVERTER_EXAMPLE = `<methodCall><methodName>ndlConverter.requestFromRSpec3</methodName><params>
  <param><value><![CDATA[<rspec xmlns="http://www.geni.net/resources/rspec/3" type="request"><node client_id="web"/></rspec>]]></value></param>
  <param><value>N3</value></param>
</params></methodCall>`;

/** Those of the plain port. `geniUrl` is where the TLS port is bound, if it is open. */
export function geniRoutes(service: Service, geniUrl: string | undefined): Route[] {
  const aggregateUrl = (request: Request): string => {
    if (!geniUrl) return originOf(request) + AGGREGATE_PATH;
    const url = new URL(AGGREGATE_PATH, geniUrl);
    if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = request.hostname;
    return url.href;
  };
  return [
    // It knows nothing of the federation or of any slice, and its callers cannot send a token.
    route({
      ...XML_RPC,
      id: 'callConverter',
      path: '/ndl-conversion/',
      summary: "ExoGENI's RSpec converter, over XML-RPC",
      access: 'public',
      isAnonymous: true,
      bodyTypes: xmlBody(CONVERTER_EXAMPLE),
      handle: async ({ body, signal, response }) =>
        response.type('text/xml').send(await service.planner.until(signal).answerConverter(body)),
    }),
    xmlRpcRoute(STITCHING_ROUTE, async (request) => {
      const { stitchingMethods } = await import('./stitching-service.ts');
      return stitchingMethods(service, originOf(request) + STITCHING_ROUTE.path, aggregateUrl(request));
    }),
    route({
      id: 'locateAggregate',
      method: 'post',
      path: AGGREGATE_PATH,
      summary: 'Says where the GENI aggregate is: it answers only on its own TLS port',
      access: 'public',
      responses: { 403: { description: 'Always.' } },
      handle: ({ request }) => {
        const message = geniUrl
          ? `The GENI aggregate needs TLS and a client certificate. It is at ${aggregateUrl(request)}.`
          : 'The GENI aggregate is shut, since the server was started with no --trusted-roots.';
        throw new ServiceError('forbidden', message);
      },
    }),
  ];
}
