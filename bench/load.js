// Loads a large federation in full NDL-OWL, as a server that starts twice and alone, then replaces one advertisement.
// Usage: node bench/load.js [domains] [domains per file]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readDescription } from '../dist/formats/read-description.js';
import { PREFIXES } from '../dist/ontology/terms.js';
import { KnowledgeBase } from '../dist/reasoner/knowledge-base.js';
import { cpuTime, timedAsync } from './measure.js';

const [DOMAINS = 10_000, PER_FILE = 1] = process.argv.slice(2).map(Number);
/** Each domain is wired to those this far ahead and behind, which makes four wires a domain. */
const STRIDES = [1, 7, 61, 499, -1, -7, -61, -499];

const HEADER = ['collections', 'compute', 'domain', 'ethernet', 'exogeni', 'layer', 'topology']
  .map((prefix) => `@prefix ${prefix}: <${PREFIXES[prefix]}> .\n`)
  .join('');

function advertisement(number) {
  const id = (name, of = number) => `<http://example.org/d${((of % DOMAINS) + DOMAINS) % DOMAINS}.ttl#${name}>`;
  const ports = STRIDES.map(
    (stride, n) => `
      ${id('switch')} topology:hasInterface ${id(`port${n}`)} .
      ${id(`port${n}`)} a topology:Interface, ethernet:EthernetNetworkElement ; topology:interfaceOf ${id('switch')} ;
        layer:bandwidth 1000000000 ; topology:linkTo ${id(`port${STRIDES.indexOf(-stride)}`, number + stride)} ;
        ethernet:availableVLANSet ${id(`tags${n}`)} .
      ${id(`tags${n}`)} a layer:LabelSet ; domain:hasResourceType domain:VLAN ; collections:size 100 ;
        collections:element ${id(`range${n}`)} .
      ${id(`range${n}`)} a layer:LabelRange ; layer:lowerBound ${id(`low${n}`)} ; layer:upperBound ${id(`high${n}`)} .
      ${id(`low${n}`)} a ethernet:VLAN ; layer:label_ID ${100 + n} .
      ${id(`high${n}`)} a ethernet:VLAN ; layer:label_ID ${199 + n} .`,
  );
  return `
    ${id(`d${number}/Domain`)} a topology:NetworkDomain ; layer:isLabelProducer true ;
      collections:element ${id('pop')} ; domain:hasService ${id('service')} .
    ${id('pop')} a collections:Set ; collections:element ${id('switch')} .
    ${id('service')} a domain:NetworkService ; compute:availableVMLabelSet ${id('vms')} .
    ${id('vms')} a layer:LabelSet ; domain:hasResourceType compute:VM ; collections:size 8 ;
      compute:hasUnitServer exogeni:ExoGENIUnitServer .
    ${id('switch')} a topology:Device ; topology:hasSwitchMatrix ${id('matrix')} .
    ${id('matrix')} a ethernet:EthernetSwitchingMatrix ; layer:switchingCapability ethernet:EthernetNetworkElement .
    ${ports.join('')}`;
}

function fileAt(first) {
  const name = `d${first}.ttl`;
  const count = Math.min(PER_FILE, DOMAINS - first);
  const content = HEADER + Array.from({ length: count }, (_, n) => advertisement(first + n)).join('');
  return { name, content };
}

const readFile = async (first) => [fileAt(first).name, await readDescription(fileAt(first))];

async function report(what, work) {
  const [, time] = await timedAsync(cpuTime, work);
  console.log(`${what.padEnd(52)} ${time.toFixed(0).padStart(7)} ms CPU`);
}

const folder = mkdtempSync(join(tmpdir(), 'selvedge-load-'));
const [ads, data] = ['ads', 'data'].map((name) => join(folder, name));
mkdirSync(ads);
for (let first = 0; first < DOMAINS; first += PER_FILE)
  writeFileSync(join(ads, fileAt(first).name), fileAt(first).content);
// Each start is a process of its own, as a server's is.
for (const what of ['Start a server on them', 'Start it again']) {
  const program = `import { Service } from ${JSON.stringify(new URL('../dist/api/index.js', import.meta.url))};
    const service = await Service.open(${JSON.stringify({ ads: [ads], data })});
    if (service.federation.substrate.domains.length !== ${DOMAINS}) process.exit(1);
    const { user, system } = process.cpuUsage();
    console.log('${what.padEnd(52)}', ((user + system) / 1000).toFixed(0).padStart(7), 'ms CPU');
    await service.close();`;
  execFileSync(process.execPath, ['--input-type=module', '--eval', program], { stdio: 'inherit' });
}
rmSync(folder, { recursive: true });

const knowledge = new KnowledgeBase();
await report(`Read and extract ${DOMAINS} domains, ${PER_FILE} a file`, async () => {
  const files = [];
  for (let first = 0; first < DOMAINS; first += PER_FILE) files.push(await readFile(first));
  knowledge.prepare(files).commit();
  assert.equal(knowledge.domains.flatMap(({ ports }) => ports).length, DOMAINS * STRIDES.length);
});
await report('Replace one file', async () => assert.deepEqual(knowledge.publish(...(await readFile(0))).reasons, []));
await report('Check every wire', () => assert.deepEqual(knowledge.check(), []));
console.log(`${'Peak memory'.padEnd(52)} ${(process.resourceUsage().maxRSS / 1024).toFixed(0).padStart(7)} MiB`);
