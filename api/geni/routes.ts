import type { Route } from '../http/route.ts';
import type { Service } from '../service.ts';
import { xmlRpcRoute } from '../xmlrpc/route.ts';
import { converterMethods } from './converter.ts';

export function geniRoutes(service: Service): Route[] {
  return [
    // It knows nothing of the federation or of any slice, and its callers cannot send a token.
    xmlRpcRoute(
      { path: '/ndl-conversion/', summary: "ExoGENI's RSpec converter, over XML-RPC", access: 'public' },
      () => converterMethods((conversion) => service.planner.convertForOrca(conversion)),
    ),
    xmlRpcRoute(
      { path: '/geni/xmlrpc', summary: "GENI's stitching computation service, over XML-RPC" },
      async (request) => {
        const { stitchingMethods } = await import('./stitching-service.ts');
        return stitchingMethods(service, `${request.protocol}://${request.host}`);
      },
    ),
  ];
}
