import type { Request } from 'express';
import { answerCall, type Methods } from '../../formats/xmlrpc/calls.ts';
import { type Route, route } from './route.ts';

/** The protocol answers 200 whatever happens, and reports trouble in the body. */
export const XML_RPC = {
  method: 'post',
  body: 'document',
  bodyTypes: ['text/xml'],
  responses: { 200: { description: 'An XML-RPC methodResponse: a value or a fault.', mediaTypes: ['text/xml'] } },
} as const;

export function xmlRpcRoute(
  shape: Pick<Route, 'path' | 'summary' | 'access'>,
  methodsFor: (request: Request) => Methods | Promise<Methods>,
): Route {
  return route({
    ...shape,
    ...XML_RPC,
    handle: async ({ body, request, response }) =>
      response.type('text/xml').send(await answerCall(body, await methodsFor(request))),
  });
}
