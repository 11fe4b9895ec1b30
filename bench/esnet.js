// The routing cases on ESnet's real topology, kind by kind, from a request's text to its plan or its explained refusal.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Service } from '../dist/api/index.js';
import { groupBy, sum } from '../dist/model/collections.js';
import { cpuTime, quantile, timedAsync } from './measure.js';

const shared = (path) => fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));
const cases = JSON.parse(readFileSync(shared('workloads/routing/esnet.json'), 'utf8'));
const service = await Service.open({ ads: [shared('corpus/networks/esnet-oscars.json')] });

/** A link's own `metric` leaves out its backup, which the cases count. */
function metricOf({ paths, backup = [] }) {
  const exits = [...paths, backup].flatMap((path) => path.slice(0, -1).map(({ out }) => out.port));
  return sum(exits.map((port) => service.federation.substrate.portOf(port).advertised.metric));
}

const rows = [];
for (const { kind, request, outcome, metric, cpSatMs } of cases) {
  const source = { name: kind, content: JSON.stringify(request) };
  const [answer, time] = await timedAsync(cpuTime, () => service.embed(source));
  const isRight = answer.outcome === outcome && (!metric || metricOf(answer.links[0]) === metric);
  rows.push({ kind: kind.replace(/-.*/, ''), isRight, time, cpSatMs });
}
await service.close();

const cells = (values) => values.map((value) => `${value}`.padStart(11)).join('');
console.log(cells(['CPU ms', 'right', 'in all', 'median', 'slowest', 'CP-SAT']));
for (const group of groupBy(rows, ({ kind }) => kind)) {
  const [{ kind, cpSatMs }] = group;
  const times = group.map(({ time }) => time);
  const right = `${group.filter(({ isRight }) => isRight).length} of ${group.length}`;
  const figures = [sum(times), quantile(times, 0.5), quantile(times, 1)].map((time) => time.toFixed(1));
  console.log(cells([kind, right, ...figures, cpSatMs ? sum(group.map((row) => row.cpSatMs)) : '']));
}
