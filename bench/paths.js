// Path search with tags on 10,000 domains and 40,000 wires, with and without metrics, beside graphology's tag-blind
// bidirectional Dijkstra. Then the index after one domain changes.
import Graph from 'graphology';
import { bidirectional } from 'graphology-shortest-path/dijkstra.js';
import { claimsOf } from '../dist/embedder/claims.js';
import { embed } from '../dist/embedder/embed.js';
import { Load } from '../dist/embedder/load.js';
import { Substrate } from '../dist/embedder/substrate.js';
import { sum } from '../dist/model/collections.js';
import { federation, request } from '../test/support/builders.js';
import { checkPlan } from '../test/support/plan-checker.js';
import { quantile, seededChance, timed } from './measure.js';

const [DOMAINS, WIRES, PAIRS] = [10_000, 40_000, 300];
const chance = seededChance(1);
const below = (limit) => Math.floor(chance() * limit);
const anyDomain = () => `d${below(DOMAINS)}`;

/** A port allows 500 to 2,000 tags, so that most of the topologically shortest paths do not stitch. */
function anyRange() {
  const width = 500 + below(1500);
  const low = 1 + below(4094 - width);
  return [low, low + width];
}

const specs = Array.from({ length: DOMAINS }, (_, n) => [
  `d${n}`,
  { cores: 8, translates: chance() < 0.25, picks: chance() < 0.05 },
]);
const wires = [];
while (wires.length < WIRES) {
  const [a, b] = [wires.length < DOMAINS ? `d${wires.length}` : anyDomain(), anyDomain()];
  if (a !== b) wires.push([a, b, { aTags: anyRange(), bTags: anyRange(), bandwidth: chance() < 0.1 ? 1e8 : 1e10 }]);
}

/** With a `booked` load, each plan is booked, so that the later ones are searched beside it. */
function compare(title, metricOf, booked) {
  const weighted = wires.map(([a, b, wire]) => [a, b, { ...wire, metric: metricOf() }]);
  const domains = federation(Object.fromEntries(specs), weighted);
  const graph = new Graph({ type: 'undirected', multi: true });
  for (const [name] of specs) graph.addNode(name);
  for (const [a, b, { metric = 1 }] of weighted) graph.addEdge(a, b, { weight: metric });
  const weightOf = (path) =>
    sum(path.slice(1).map((to, at) => Math.min(...graph.mapEdges(path[at], to, (_, { weight }) => weight))));

  const [substrate, indexing] = timed(() => new Substrate(domains));
  const rows = [];
  for (let pair = -PAIRS / 3; pair < PAIRS; pair++) {
    const [from, to] = [anyDomain(), anyDomain()];
    const asked = request({ a: { in: from }, b: { in: to } }, [[['a', 'b'], { bandwidth: 1e9 }]]);
    const [plan, ours] = timed(() => embed(substrate, asked, { booked, explain: false }));
    const [blind, theirs] = timed(() => bidirectional(graph, from, to));
    if (plan.outcome !== 'infeasible' && checkPlan(domains, asked, plan).length > 0)
      throw new Error(`${from} to ${to}: ${plan.outcome}`);
    if (plan.links) booked?.add(claimsOf(substrate, plan));
    const [link] = plan.links ?? [];
    const isDearer = link && (link.metric ?? link.paths[0].length - 1) > weightOf(blind);
    if (pair >= 0) rows.push({ ours, theirs, isDearer, isRefused: !link });
  }

  const count = (flag) => rows.filter((row) => row[flag]).length;
  console.log(
    `${title}: of ${PAIRS} pairs, ${count('isDearer')} need a dearer path than the tag-blind one, and ${count('isRefused')} have none.`,
  );
  for (const [label, share] of Object.entries({ median: 0.5, '90th percentile': 0.9, slowest: 1 })) {
    const [ours, theirs] = ['ours', 'theirs'].map((side) =>
      quantile(
        rows.map((row) => row[side]),
        share,
      ),
    );
    const cell = (time) => `${time.toFixed(2).padStart(7)} ms`;
    console.log(
      `  ${label.padEnd(16)} whole plan ${cell(ours)}   graphology ${cell(theirs)}   ${(theirs / ours).toFixed(1)}x`,
    );
  }
  return [substrate, indexing];
}

let [substrate, indexing] = compare('No metrics', () => undefined);
compare('Metrics from 1 to 1,000', () => 1 + below(1000));
compare('The same, beside bookings', () => 1 + below(1000), new Load());

const again = Array.from({ length: 21 }, () => {
  const position = below(DOMAINS);
  const domains = substrate.domains.with(position, { ...substrate.domain(position) });
  const [next, time] = timed(() => new Substrate(domains, substrate));
  substrate = next;
  return time;
});
console.log(
  `Indexed in ${indexing.toFixed(0)} ms, and again in ${quantile(again, 0.5).toFixed(0)} ms after one domain changes.`,
);
