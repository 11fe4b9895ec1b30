import type { Request } from 'express';
import { answerCall, type Methods } from '../../formats/xmlrpc/calls.ts';
import { type Route, route } from './route.ts';

/** The second type is for client generators that can send no XML. */
export const xmlBody = (example: string): Route['bodyTypes'] => ({
  'text/xml': { schema: { type: 'string' }, example },
  'application/octet-stream': { schema: { type: 'string', format: 'binary' } },
});

/** The protocol answers 200 whatever happens, and reports trouble in the body. */
export const XML_RPC = {
  method: 'post',
  body: 'document',
  bodyTypes: xmlBody('<methodCall><methodName>GetVersion</methodName></methodCall>'),
  responses: { 200: { description: 'An XML-RPC methodResponse: a value or a fault.', mediaTypes: ['text/xml'] } },
} as const;

export function xmlRpcRoute(
  shape: Pick<Route, 'id' | 'path' | 'summary' | 'access'>,
  methodsFor: (request: Request) => Methods | Promise<Methods>,
): Route {
  return route({
    ...shape,
    ...XML_RPC,
    handle: async ({ body, request, response }) =>
      response.type('text/xml').send(await answerCall(body, await methodsFor(request))),
  });
}
