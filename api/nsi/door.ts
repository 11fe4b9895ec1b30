import type { Logger } from 'pino';
import { URN_PREFIX } from '../../formats/nml/ports.ts';
import { writeDiscovery } from '../../formats/nsi/discovery.ts';
import { NsiError } from '../../formats/nsi/errors.ts';
import { CONNECTION, HEADERS, PROVIDER_VERSION, SOAP, TOPOLOGY_TYPE } from '../../formats/nsi/namespaces.ts';
import { type Call, readCall } from '../../formats/nsi/read-call.ts';
import { fault, writeEnvelope } from '../../formats/nsi/write-messages.ts';
import type { Source } from '../../ontology/description.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { ServiceError } from '../../service/errors.ts';
import type { Service } from '../../service/service.ts';
import { VERSION } from '../../service/version.ts';
import { originOf, type Route, route } from '../http/route.ts';
import { readIdentity, type TlsOptions } from '../http/tls.ts';
import { xmlBody } from '../http/xmlrpc-route.ts';
import { Agent } from './agent.ts';
import type { NsiOptions } from './options.ts';
import { Provider } from './provider.ts';

const PATHS = { connection: '/nsi/connection', discovery: '/nsi/discovery', topology: '/nsi/topology' };

export interface NsiDoor {
  readonly provider: Provider;
  readonly routes: readonly Route[];
}

/** With `tls`, callbacks show the server's own certificate, as NSI agents expect of each other. */
export async function openNsiDoor(
  service: Service,
  { id, callbacks = [] }: NsiOptions,
  tls: TlsOptions | undefined,
  log: Logger,
): Promise<NsiDoor> {
  if (!URN_PREFIX.test(id) || /[^\w.:+-]/.test(id)) {
    throw new ServiceError(
      'bad-request',
      `An NSI id is a URN such as urn:ogf:network:example.net:2030:nsa, not ${id}.`,
    );
  }
  const provider = new Provider(
    new Agent(id, service, log),
    callbacks.map(originIn),
    tls ? await readIdentity(tls) : {},
  );
  return { provider, routes: nsiRoutes(provider) };
}

/** A path would look like a limit, and be none. */
function originIn(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  const example = 'such as https://aggregator.example:9443, with no path';
  throw new ServiceError(
    'bad-request',
    `An NSI callback origin is a scheme, a host and a port, ${example}; not ${text}.`,
  );
}

const exampleQuery = (provider: string): string => `<Envelope xmlns="${SOAP}">
  <Header><h:nsiHeader xmlns:h="${HEADERS}" xmlns="">
    <protocolVersion>${PROVIDER_VERSION}</protocolVersion>
    <correlationId>urn:uuid:00000000-0000-4000-8000-000000000001</correlationId>
    <requesterNSA>urn:ogf:network:example.org:2030:nsa</requesterNSA>
    <providerNSA>${provider}</providerNSA>
  </h:nsiHeader></Header>
  <Body><querySummarySync xmlns="${CONNECTION}"/></Body>
</Envelope>`;

function nsiRoutes(provider: Provider): Route[] {
  const { agent } = provider;
  return [
    route({
      id: 'callNsi',
      method: 'post',
      path: PATHS.connection,
      summary: "NSI's Connection Service, version 2, over SOAP",
      access: 'user',
      body: 'document',
      bodyTypes: xmlBody(exampleQuery(agent.id)),
      responses: {
        200: { description: 'The reply to the call', mediaTypes: ['text/xml'] },
        500: { description: 'A SOAP fault with a service exception', mediaTypes: ['text/xml'] },
      },
      async handle({ caller, body, response }) {
        const { text, forLog, isFault } = await replyTo(provider, caller.name, body);
        response.locals.code = forLog;
        response
          .status(isFault ? 500 : 200)
          .type('text/xml')
          .send(text);
      },
    }),
    route({
      id: 'getNsiDiscovery',
      method: 'get',
      path: PATHS.discovery,
      summary: "This NSI agent's discovery document",
      access: 'public',
      responses: { 200: { description: 'Its id, networks and addresses', mediaTypes: ['application/xml'] } },
      handle({ request, response }) {
        const networks = [...agent.names.networks.keys()];
        const { id, startedAt, changedAt } = agent;
        const [connectionUrl, topologyUrl] = [originOf(request) + PATHS.connection, originOf(request) + PATHS.topology];
        const facts = {
          id,
          software: `Selvedge ${VERSION}`,
          startedAt,
          changedAt,
          networks,
          connectionUrl,
          topologyUrl,
        };
        response.type('application/xml').send(writeDiscovery(facts));
      },
    }),
    route({
      id: 'getNsiTopology',
      method: 'get',
      path: PATHS.topology,
      summary: 'The ports and wires on offer, as NML',
      responses: { 200: { description: 'The topology', mediaTypes: ['application/xml', TOPOLOGY_TYPE] } },
      async handle({ request, response }) {
        const type = request.accepts('application/xml', TOPOLOGY_TYPE) || 'application/xml';
        response.type(type).send(await agent.topology());
      },
    }),
  ];
}

/** Requesters understand only SOAP, so whatever goes wrong with a call is a fault. */
async function replyTo(
  provider: Provider,
  owner: string,
  source: Source,
): Promise<{ text: string; forLog: string; isFault: boolean }> {
  const { id, log } = provider.agent;
  let call: Call | undefined;
  try {
    call = readCall(source);
    const text = writeEnvelope(PROVIDER_VERSION, call.header, await provider.answer(owner, call));
    return { text, forLog: call.body.local, isFault: false };
  } catch (thrown) {
    let error = new NsiError('internal', 'The provider failed; see its log. The same call may be sent again.');
    if (thrown instanceof NsiError) error = thrown;
    else if (thrown instanceof UnreadableError) error = new NsiError('badPayload', thrown.message);
    else log.error({ error: (thrown as Error).stack, path: PATHS.connection }, 'failed');
    const text = writeEnvelope(PROVIDER_VERSION, call?.header, fault(id, error));
    return { text, forLog: `${call?.body.local ?? 'unread'} ${error.errorId}`, isFault: true };
  }
}
