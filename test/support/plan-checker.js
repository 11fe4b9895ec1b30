// Checks a plan against the rules in docs/concepts.md. It imports nothing from the embedder, and works on plain
// sets of numbers, so that a fault in the search cannot hide behind the same fault here.
import { UNMETERED } from './brute-force.js';
import { Atlas } from './plan-rules/atlas.js';
import { checkBooks } from './plan-rules/books.js';
import { checkLink } from './plan-rules/links.js';
import { checkNodes } from './plan-rules/nodes.js';
import { checkLinkSets } from './plan-rules/paths.js';
import { checkWorkflow } from './plan-rules/workflow.js';

const atlases = new WeakMap();

/** The rules that the plan breaks, when `otherPlans` hold their resources at the same time. */
export function checkPlan(domains, request, plan, otherPlans = []) {
  if (plan.outcome !== 'embedded') return [`outcome is ${plan.outcome}: ${plan.reasons?.[0]?.message}`];
  if (!atlases.has(domains)) atlases.set(domains, new Atlas(domains));
  const atlas = atlases.get(domains);
  const faults = [];
  const must = (holds, fault) => holds || faults.push(fault);
  const members = new Map(
    request.nodes.map(({ id, group }) => {
      const ids = new Set(group ? group.members.map((n) => `${id}/${n}`) : [id]);
      return [id, plan.nodes.filter((node) => ids.has(node.id))];
    }),
  );
  const context = { atlas, request, plan, members, must };
  checkNodes(context);
  must(plan.links.length === request.links.length, 'not one entry for each link');
  if (faults.length > 0) return faults;
  for (const link of request.links) checkLink(context, link);
  if (faults.length > 0) return faults;
  checkLinkSets(context);
  checkBooks(context, [plan, ...otherPlans]);
  checkWorkflow(context);
  return faults;
}

/** What all of a plan's paths and backups cost together, as the brute-force search counts it. */
export function totalCostOf(domains, { links }) {
  const atlas = atlases.get(domains) ?? new Atlas(domains);
  const figures = links
    .flatMap(({ paths, backup }) => (backup ? [...paths, backup] : paths))
    .map((path) => atlas.figuresOf(path));
  return figures.reduce((sum, { unmetered, metric }) => sum + unmetered * UNMETERED + metric, 0);
}
