import { readdirSync, readFileSync } from 'node:fs';
import { XmlBufferInputProvider, XmlDocument, XsdValidator, xmlRegisterInputProvider } from 'libxml2-wasm';
import { embed } from '../../embedder/embed.ts';
import { manifestOf } from '../../embedder/manifest/manifest.ts';
import { manifestRspec } from '../../embedder/rspec/manifest.ts';
import { writeRspec } from '../../embedder/rspec/write.ts';
import { writeRdf } from '../../ontology/write.ts';
import { parseXml } from '../../ontology/xml.ts';
import { readDescription } from '../../reasoner/formats.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { sharedFile } from './requirements.js';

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

export const read = (content, name = 'test') => readDescription({ name, content });

export function readFolder(folder) {
  const files = readdirSync(sharedFile(folder));
  return Promise.all(files.map((file) => read(readFileSync(sharedFile(`${folder}/${file}`)), file)));
}

/** The domains of advertisements, given as documents or as descriptions. */
export async function domainsOf(...advertisements) {
  const knowledge = new KnowledgeBase();
  const descriptions = await Promise.all(advertisements.map((given) => (given.graph ? given : read(given))));
  knowledge.prepare(descriptions.map((description, index) => [`${index}`, description])).commit();
  return knowledge.domains;
}

/** Embeds a request, and gives its manifest too if there is a plan. */
export async function embedded(substrate, description, options) {
  const reading = readRequest(description.graph ? description : await read(description));
  if (reading.outcome === 'invalid') return reading;
  const { request, graph, warnings } = reading;
  const plan = embed(substrate, request, options);
  if (plan.outcome !== 'embedded') return { ...plan, warnings };
  const manifest = { name: 'manifest', graph: await manifestOf(graph, request, plan, options?.slice) };
  return { outcome: 'embedded', request, plan, warnings, manifest: manifestRspec(manifest, { substrate }) };
}

/** The hops of each path, as `[hop id, port, suggested, available]`. */
export function pathsIn(text) {
  const hopOf = (hop) => [
    hop.attributes.id,
    find(hop, 'link')[0].attributes.id,
    textIn(hop, 'suggestedVLANRange'),
    textIn(hop, 'vlanRangeAvailability'),
  ];
  return Object.fromEntries(
    find(parse(text), 'path').map((each) => [each.attributes.id, find(each, 'hop').map(hopOf)]),
  );
}

/** The RSpec after a stay in an RDF syntax, where `edit` may change its text. */
export async function roundTrip(content, format = 'turtle', edit = (text) => text) {
  return writeRspec(await read(edit(await writeRdf((await read(content)).graph, format))));
}

export const parse = (text) => parseXml({ name: 'output', text: String(text) });

/** Every element of a name, at any depth. */
export function find(element, local) {
  const children = element.children.filter((child) => typeof child !== 'string');
  return children.flatMap((child) => [...(child.local === local ? [child] : []), ...find(child, local)]);
}

export const textIn = (element, local) => find(element, local)[0]?.children.join('');

/** What an RSpec says: all but its layout, its version, and the order of core children that have different names. */
export function meaning({ uri, local, attributes, children }) {
  const version3 = (text) => text.replaceAll('http://www.protogeni.net/resources/rspec/2', RSPEC);
  const content = children.flatMap((child) => (typeof child !== 'string' ? meaning(child) : child.trim() ? child : []));
  if (version3(uri) === RSPEC) content.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const stated = Object.entries(attributes).map(([key, value]) => [key, version3(value)]);
  return { name: `${local} ${version3(uri)}`, attributes: Object.fromEntries(stated), content };
}

const SCHEMAS = {
  request: '3/request',
  advertisement: '3/ad',
  manifest: '3/manifest',
  stitching: 'stitch-0.1/stitch-schema',
};
const validators = new Map();

function validatorOf(schema) {
  if (validators.size === 0) {
    const folder = sharedFile('corpus/rspec/xsd/3');
    const files = readdirSync(folder).map((file) => [file, readFileSync(`${folder}/${file}`)]);
    xmlRegisterInputProvider(new XmlBufferInputProvider(Object.fromEntries(files)));
  }
  if (!validators.has(schema)) {
    const source = readFileSync(sharedFile(`corpus/rspec/xsd/${SCHEMAS[schema]}.xsd`));
    validators.set(schema, XsdValidator.fromDoc(XmlDocument.fromBuffer(source)));
  }
  return validators.get(schema);
}

/** What GENI's schemas find wrong with an RSpec, or with its stitching extension. */
export function schemaErrors(text, schema) {
  const document = XmlDocument.fromString(schema === 'stitching' ? /<stitching .*<\/stitching>/s.exec(text)[0] : text);
  try {
    validatorOf(schema).validate(document);
    return [];
  } catch (error) {
    return error.details.map(({ message }) => message);
  } finally {
    document.dispose();
  }
}
