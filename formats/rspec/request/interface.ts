import { isIPv6 } from 'node:net';
import { type Name, setAttribute } from '../mapping/draft.ts';
import { parts } from '../mapping/parts.ts';
import { fact, marked, type Rule, through } from '../mapping/rule.ts';
import { attribute, PLACE } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';
import { IDENTITY, identify } from './identity.ts';

export const STITCH_PORT: Name = [SELVEDGE, 'stitch_port'];

/** An `ip` with no type is taken for IPv4, so the other version must say what it is. */
const IP_TYPE: Rule = {
  read(xml) {
    if (xml.attributes.type === 'ipv6' && isIPv6(xml.attributes.address ?? '')) setAttribute(xml, 'type', undefined);
  },
  write(xml) {
    if (isIPv6(xml.attributes.address ?? '')) setAttribute(xml, 'type', xml.attributes.type ?? 'ipv6');
  },
};

const address = parts({
  name: 'ip',
  shapes: [
    {
      property: 'ip4:localIPAddress',
      type: 'ip4:IPAddress',
      rules: [IP_TYPE, attribute('address', 'layer:label_ID'), attribute('netmask', 'ip4:netmask')],
    },
  ],
});

const advertisedPort = fact<string>({
  get: ({ attributes }) => attributes.port && PLACE.read(attributes.port),
  put: (xml, port) => setAttribute(xml, 'port', port),
  state(id, port, reading) {
    // A short name is text, which cannot be a triple's subject.
    const term = PLACE.term(port);
    if (typeof term === 'string') reading.describe(term, { 'ethernet:Tagged-Ethernet': id });
    else reading.describe(id, { 'sv:port': term });
  },
  find(id, writing) {
    const [port] = writing.holders(id, 'ethernet:Tagged-Ethernet');
    if (port === undefined) return writing.takeOne(id, 'sv:port')?.value;
    writing.take(port, 'ethernet:Tagged-Ethernet', (tagged) => tagged.id === id);
    writing.takeType(port, 'topology:Interface');
    return port;
  },
});

function interfaces(rules: readonly Rule[]): Rule {
  const shape = { property: 'topology:hasInterface', type: 'topology:Interface' } as const;
  return parts({ name: 'interface', identify, shapes: [{ ...shape, rules: [IDENTITY, ...rules, address] }] });
}

export const INTERFACES = interfaces([attribute('mac_address', 'ethernet:macAddress')]);

export const STITCHED_INTERFACES = interfaces([
  marked(STITCH_PORT, [
    advertisedPort,
    through('layer:label', 'layer:Label', [attribute('tag', 'layer:label_ID')]),
    attribute('tags', 'sv:tags'),
  ]),
]);
