export const PROVIDER = 'urn:ogf:network:a.example:2026:nsa';
export const NETWORK = 'urn:ogf:network:a.example:2026:topology';
const NSI = 'http://schemas.ogf.org/nsi/2013/12';

export const tag = (name, content) => (content === undefined ? '' : `<${name}>${content}</${name}>`);

/** A message as a test reads it. `all` gives the text of each element of a name, and `get` that of the first. */
export function messageOf(xml) {
  const all = (name) => Array.from(xml.matchAll(new RegExp(`<${name}(?: [^>]*)?>([^<]*)<`, 'g')), ([, text]) => text);
  const [, name] = /:Body>\s*<\w+:(\w+)/.exec(xml) ?? [];
  return { xml, name, all, get: (name) => all(name)[0] };
}

/** A `criteria` for a circuit between two ports of the provider's own network. */
export function criteria({ from, to, capacity = 100, start, end = Date.now() + 3_600_000, more = '', version = 1 }) {
  const time = (name, value) => tag(name, value ? new Date(value).toISOString() : undefined);
  const stp = (name) => (name.startsWith('urn:') ? name : `${NETWORK}:${name}`);
  const ends = from && tag('sourceSTP', stp(from)) + tag('destSTP', stp(to));
  const service = from
    ? `<p:p2ps>${tag('capacity', capacity)}<directionality>Bidirectional</directionality>${ends}${more}</p:p2ps>`
    : tag('p:capacity', capacity);
  return `<criteria version="${version}"><schedule>${time('startTime', start)}${time('endTime', end)}</schedule>${service}</criteria>`;
}

export const envelope = (operation, content, { correlationId, replyTo, provider = PROVIDER, requester }) => `
  <s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/" xmlns:h="${NSI}/framework/headers"
      xmlns:c="${NSI}/connection/types" xmlns:p="${NSI}/services/point2point">
    <s:Header><h:nsiHeader>
      <protocolVersion>application/vnd.ogf.nsi.cs.v2.provider+soap</protocolVersion>
      <correlationId>${correlationId}</correlationId>
      <requesterNSA>${requester ?? 'urn:ogf:network:requester.example:2026:nsa'}</requesterNSA>
      <providerNSA>${provider}</providerNSA>${tag('replyTo', replyTo)}
    </h:nsiHeader></s:Header>
    <s:Body><c:${operation}>${content}</c:${operation}></s:Body>
  </s:Envelope>`;
