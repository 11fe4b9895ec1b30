import { literal } from '../../../ontology/graph-builder.ts';
import { first } from '../mapping/draft.ts';
import { list } from '../mapping/lists.ts';
import { parts } from '../mapping/parts.ts';
import { inTurn, type Rule, within } from '../mapping/rule.ts';
import { attribute, NUMBER } from '../mapping/values.ts';
import { SELVEDGE } from '../namespaces.ts';

const hardwareTypes = list({
  name: 'hardware_type',
  attribute: 'name',
  normalise: (name) => name.trim(),
  state: (id, name, reading) => reading.describe(id, { 'sv:hardwareType': literal(name || undefined) }),
  find: (id, writing) => writing.takeRest(id, 'sv:hardwareType').map(({ value }) => value),
});

const components = parts({
  name: [SELVEDGE, 'component'],
  shapes: [
    {
      property: 'sv:hasComponent',
      rules: [
        attribute('kind', 'sv:componentKind'),
        attribute('model', 'sv:model'),
        attribute('count', 'sv:count', NUMBER),
      ],
    },
  ],
});

/** ORCA reads `raw-pc` as its own model of server. Everywhere else it means a whole machine of any size. */
const anySize: Rule = {
  read(xml, id, reading) {
    const name = first(xml, 'sliver_type')?.attributes.name ?? '';
    if (/^raw(-pc)?$/i.test(name.trim())) reading.describe(id, { 'sv:anySize': true });
  },
  write: (_, id, writing) => void writing.take(id, 'sv:anySize'),
};

/** What a node asks of its host. */
export const HARDWARE = inTurn([
  attribute('component_id', 'sv:component'),
  within([SELVEDGE, 'host'], [attribute('name', 'sv:host')]),
  hardwareTypes,
  components,
  anySize,
]);
