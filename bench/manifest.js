// CPU time of manifests, boot scripts, the network importers and the algebra, small and large.
import { readdirSync, readFileSync } from 'node:fs';
import { embed } from '../dist/embedder/embed.js';
import { Substrate } from '../dist/embedder/substrate.js';
import { merge, split, subtract } from '../dist/formats/algebra/algebra.js';
import { manifestOf } from '../dist/formats/manifest/manifest.js';
import { readManifest } from '../dist/formats/manifest/read-manifest.js';
import { readDescription } from '../dist/formats/read-description.js';
import { KnowledgeBase } from '../dist/reasoner/knowledge-base.js';
import { readRequest } from '../dist/reasoner/read-request.js';
import { cpuTime } from './measure.js';

const corpus = (path) => new URL(`../../shared/corpus/${path}`, import.meta.url);
const sourcesIn = (folder) =>
  readdirSync(corpus(folder)).map((name) => ({ name, content: readFileSync(corpus(`${folder}/${name}`)) }));
const readAll = (sources) => Promise.all(sources.map(readDescription));

async function warmCpuTime(rounds, work) {
  for (let round = 0; round < rounds; round++) await work();
  const start = cpuTime();
  for (let round = 0; round < rounds; round++) await work();
  return (cpuTime() - start) / rounds;
}

const report = (label, time) => console.log(`${label.padEnd(56)}${time.toFixed(time < 10 ? 2 : 0).padStart(8)} ms`);

function substrateOf(descriptions) {
  const knowledge = new KnowledgeBase();
  knowledge.prepare(descriptions.map((description) => [description.name, description])).commit();
  return new Substrate(knowledge.domains);
}

function planned(substrate, description) {
  const { request, graph } = readRequest(description);
  const plan = request && embed(substrate, request);
  return plan?.outcome === 'embedded' ? [[graph, request, plan]] : [];
}

const ads = await readAll(sourcesIn('exogeni/ads'));
const federation = substrateOf(ads);
const cases = (await readAll(sourcesIn('exogeni/requests'))).flatMap((description) => planned(federation, description));
const times = [];
for (const inputs of [...cases, ...cases]) times.push(await warmCpuTime(10, () => manifestOf(...inputs)));
const warm = times.slice(cases.length).sort((a, b) => a - b);
report(`Manifest, median of ${cases.length} real requests`, warm[warm.length >> 1]);

const document = (value) =>
  readDescription({ name: 'generated', content: JSON.stringify({ '@context': 'urn:selvedge:context', ...value }) });
const site = substrateOf([
  await document({
    id: 'urn:example:site',
    type: 'Domain',
    tags: '2-4000',
    pools: { resourceType: 'VM', cores: 100_000 },
  }),
]);
for (const count of [1000, 4000]) {
  const [inputs] = planned(
    site,
    await document({
      image: 'SiteDefaultImage',
      nodes: { id: '#workers', count, cores: 1, bootScript: 'echo $self.IP("lan") $self.Name() >> /etc/hosts' },
      links: { id: '#lan', connects: { node: '#workers', address: '10.0.0.1/16' } },
    }),
  );
  const graph = await manifestOf(...inputs);
  report(`Manifest of ${count} nodes with boot scripts`, await warmCpuTime(5, () => manifestOf(...inputs)));
  report('  read back', await warmCpuTime(5, () => readManifest({ name: 'manifest', graph })));
}

const esnet = { name: 'esnet', content: readFileSync(corpus('networks/esnet-oscars.json')) };
const topologies = sourcesIn('networks/nml');
report('ESnet from OSCARS JSON to a graph', await warmCpuTime(3, () => readDescription(esnet)));
report(`${topologies.length} NML topologies to graphs`, await warmCpuTime(3, () => readAll(topologies)));

const { share, rest } = split(ads, 0.25);
const shares = [share, rest].map((graph) => [{ name: 'share', graph }]);
report('ExoGENI: subtract a plan', await warmCpuTime(2, () => subtract(ads, cases[0][2])));
report('ExoGENI: split', await warmCpuTime(2, () => split(ads, 0.25)));
report('ExoGENI: merge two shares', await warmCpuTime(2, () => merge(shares)));
