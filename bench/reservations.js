// An operator's first SPARQL query on a server with 5,000 reservations, beside the same on an idle one.
import { fileURLToPath } from 'node:url';
import { cookbook, isDenial, LOCAL_OPERATOR, Service } from '../dist/api/index.js';
import { Queries } from '../dist/service/sparql/queries.js';

const COUNT = Number(process.argv[2] ?? 5000);
const HOUR = 3_600_000;
const service = await Service.open({ ads: [fileURLToPath(new URL('../fixtures/federation', import.meta.url))] });
const recipe = (name) => cookbook().find((entry) => entry.name === name).query;

/** Each on a worker of its own, so that each is a first query. */
async function first(query) {
  const queries = new Queries(service.querySettings, service.federation, service.broker);
  const start = performance.now();
  const { text } = await queries.run(LOCAL_OPERATOR, query, { format: 'tsv' });
  const time = performance.now() - start;
  await queries.close();
  return { time, rows: text.split('\n').length - 2 };
}

const idle = await first(recipe('domains'));
let last;
for (let n = 0; n < COUNT; n++) {
  const nodes = ['harbor', 'summit'].map((domain) => ({ id: `#${domain}`, domain, size: 'XOSmall' }));
  const content = JSON.stringify({
    '@context': 'urn:selvedge:context',
    image: 'SiteDefaultImage',
    start: new Date(Date.now() + (n + 1) * HOUR).toISOString(),
    duration: '1h',
    nodes,
    links: { id: '#wire', connects: nodes.map(({ id }) => id), bandwidth: 1e8 },
  });
  last = await service.slices.book(LOCAL_OPERATOR, { name: 'request', content });
  if (isDenial(last)) throw new Error(last.reasons[0].message);
}

console.log(`idle server ${idle.time.toFixed(0)} ms; with ${COUNT} reservations:`);
for (const [name, query] of Object.entries({
  domains: recipe('domains'),
  'the default graph': 'SELECT * { ?domain a sv:Domain ; sv:name ?name ; sv:pool/sv:freeCores ?cores }',
  slices: recipe('slices'),
  'routes of one slice': recipe('slice-routes').replace('{ UNDEF }', `{ "${last.id}" }`),
  'routes of every slice': recipe('slice-routes'),
})) {
  const { time, rows } = await first(query);
  console.log(
    `${name.padEnd(24)}${rows} rows`.padEnd(38),
    `${time.toFixed(0)} ms`.padStart(9),
    `${(time / idle.time).toFixed(1)}x`.padStart(7),
  );
}
await service.close();
