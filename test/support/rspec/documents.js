// Small RSpecs, written as text.

export const RSPEC = 'http://www.geni.net/resources/rspec/3';
export const STITCH = 'http://hpn.east.isi.edu/rspec/ext/stitch/0.1/';
export const OURS = 'xmlns="urn:selvedge:rspec:1"';

export const manager = (authority) => `urn:publicid:IDN+${authority}+authority+am`;
export const port = (authority, name) => `urn:publicid:IDN+${authority}+interface+${name}`;

export const rspec = (body, type = 'request') => `<rspec xmlns="${RSPEC}" type="${type}">\n${body}\n</rspec>`;

/** A node with the interfaces `<name>:0` and so on. */
export function node(name, { at, type = 'default-vm', interfaces = 1, inside = '' } = {}) {
  const ends = Array.from({ length: interfaces }, (_, number) => `<interface client_id="${name}:${number}"/>`);
  const binding = at ? ` component_manager_id="${manager(at)}"` : '';
  return `<node client_id="${name}"${binding}><sliver_type name="${type}"/>${ends.join('')}${inside}</node>\n`;
}

export function link(name, ends, { capacity, inside = '' } = {}) {
  const property = capacity ? `<property source_id="${ends[0]}" dest_id="${ends[1]}" capacity="${capacity}"/>` : '';
  return `<link client_id="${name}">${ends.map((end) => `<interface_ref client_id="${end}"/>`).join('')}${property}${inside}</link>\n`;
}

const vlans = (content) =>
  `<switchingCapabilityDescriptor><switchingcapType>l2sc</switchingcapType><encodingType>ethernet</encodingType>
   <switchingCapabilitySpecificInfo><switchingCapabilitySpecificInfo_L2sc>${content}
   </switchingCapabilitySpecificInfo_L2sc></switchingCapabilitySpecificInfo></switchingCapabilityDescriptor>`;

const stitching = (content) => `<stitching xmlns="${STITCH}" lastUpdateTime="never">${content}</stitching>`;

/** Each hop is `[id, port, suggested, available]`. */
export function path(name, hops) {
  const elements = hops.map(([id, urn, suggested = 'any', available = 'any'], index) => {
    const tags = `<vlanRangeAvailability>${available}</vlanRangeAvailability><suggestedVLANRange>${suggested}</suggestedVLANRange>`;
    return `<hop id="${id}"><link id="${urn}">${vlans(tags)}</link><nextHop>${hops[index + 1]?.[0] ?? 'null'}</nextHop></hop>`;
  });
  return stitching(`<path id="${name}">${elements.join('')}</path>`);
}

/** An aggregate with the ports `{name: [far port, tags, capacity]}`, and one host unless `slots` is 0. */
export function advertisement(authority, ports, { translates = false, slots = 10, capability } = {}) {
  const links = Object.entries(ports).map(([name, [far, tags, capacity = '1Gbps']]) => {
    const role = capability ? `<capability>${capability}</capability>` : '';
    const offer = `${role}<vlanRangeAvailability>${tags}</vlanRangeAvailability><vlanTranslation>${translates}</vlanTranslation>`;
    return `<port id="${name}"><link id="${port(authority, name)}"><remoteLinkId>${far}</remoteLinkId><capacity>${capacity}</capacity>${vlans(offer)}</link></port>`;
  });
  const host = `<node component_id="urn:publicid:IDN+${authority}+node+pc1" component_manager_id="${manager(authority)}" exclusive="false">
    <sliver_type name="emulab-xen"/>
    <hardware_type name="pcvm"><node_type xmlns="http://www.protogeni.net/resources/rspec/ext/emulab/1" type_slots="${slots}"/></hardware_type></node>`;
  const aggregate = `<aggregate id="${manager(authority)}" url="https://${authority}/am"><node id="switch">${links.join('')}</node></aggregate>`;
  return rspec((slots ? host : '') + stitching(aggregate), 'advertisement');
}
