import type { Request } from 'express';
import { type Route, route } from '../http/route.ts';
import { answerCall, type Methods } from './calls.ts';

/** An XML-RPC endpoint. The protocol answers 200 whatever happens, and reports trouble in the body. */
export function xmlRpcRoute(
  shape: Pick<Route, 'path' | 'summary' | 'access'>,
  methodsFor: (request: Request) => Methods | Promise<Methods>,
): Route {
  return route({
    ...shape,
    method: 'post',
    body: 'document',
    responses: { 200: { description: 'An XML-RPC methodResponse: a value or a fault.', mediaTypes: ['text/xml'] } },
    handle: async ({ body, request, response }) =>
      response.type('text/xml').send(await answerCall(body, await methodsFor(request))),
  });
}
