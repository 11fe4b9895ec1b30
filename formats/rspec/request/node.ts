import { iri } from '../../../ontology/terms.ts';
import { STITCHING_DOMAIN } from '../../../reasoner/short-forms/link-ends.ts';
import { all, type Draft, first, type Name } from '../mapping/draft.ts';
import { parts, type Shape } from '../mapping/parts.ts';
import { implied, marked, type Rule, through, within } from '../mapping/rule.ts';
import { attribute, BOOLEAN, GIGABYTES, NUMBER } from '../mapping/values.ts';
import { EMULAB, SELVEDGE } from '../namespaces.ts';
import { BINDING } from './binding.ts';
import { SERVICES } from './boot-script.ts';
import { isA } from './classes.ts';
import { NODE_CONSTRAINTS } from './constraints.ts';
import { HARDWARE } from './hardware.ts';
import { CARRIED, IDENTITY, identify } from './identity.ts';
import { INTERFACES, STITCH_PORT, STITCHED_INTERFACES } from './interface.ts';
import { SLIVER } from './sliver.ts';

const GROUP: Name = [SELVEDGE, 'group'];
const STORAGE: Name = [SELVEDGE, 'storage'];

const login = within('services', [
  within('login', [
    through('domain:hasService', 'domain:NetworkService', [
      attribute('hostname', 'topology:managementIP'),
      attribute('port', 'topology:managementPort'),
      attribute('username', 'topology:hasLogin'),
    ]),
  ]),
]);

const machine = (...rules: Rule[]): Rule[] => [
  IDENTITY,
  BINDING,
  HARDWARE,
  SLIVER,
  SERVICES,
  login,
  INTERFACES,
  ...rules,
  NODE_CONSTRAINTS,
];

const group = marked(GROUP, [
  attribute('size', 'layer:numCE', NUMBER),
  attribute('splittable', 'topology:splittable', BOOLEAN),
  attribute('name', 'request:groupName'),
  attribute('members', 'sv:members'),
]);

const storage = marked(STORAGE, [
  attribute('capacity', 'storage:storageCapacity', NUMBER),
  attribute('fs_type', 'storage:hasFSType'),
  attribute('fs_param', 'storage:hasFSParam'),
  attribute('mount_point', 'storage:hasMntPoint'),
  attribute('format', 'storage:doFormat', BOOLEAN),
]);

export const isStitchPort = (node: Draft): boolean => all(node, 'interface').some((child) => first(child, STITCH_PORT));

export const hasStorage = (node: Draft): boolean => first(node, STORAGE) !== undefined;

const BLOCKSTORE = 'emulab-blockstore';

/** Emulab's volume is a node of its own sliver type, with a link to its machine. */
export const isRemoteBlockstore = (node: Draft): boolean =>
  first(node, 'sliver_type')?.attributes.name?.trim() === BLOCKSTORE;

const blockstore = within(
  [EMULAB, 'blockstore'],
  [attribute('size', 'storage:storageCapacity', GIGABYTES), attribute('mountpoint', 'storage:hasMntPoint')],
);

const volume = (details: Rule): Rule[] => [
  IDENTITY,
  BINDING,
  implied('domain:hasResourceType', iri('storage:LUN')),
  details,
  INTERFACES,
  NODE_CONSTRAINTS,
];

const property = 'collections:element';

const SHAPES: readonly Shape[] = [
  {
    property,
    type: 'topology:Device',
    matches: isStitchPort,
    accepts: (id, writing) => writing.is(id, 'topology:Device') && !isA(id, 'compute:ComputeElement', writing),
    rules: [IDENTITY, implied('request:inDomain', STITCHING_DOMAIN), STITCHED_INTERFACES],
  },
  {
    property,
    type: 'storage:ISCSI',
    matches: isRemoteBlockstore,
    accepts: (id, writing) =>
      isA(id, 'storage:NetworkStorage', writing) &&
      writing.text(id, 'sv:rspecRemainder')?.includes(BLOCKSTORE) === true,
    rules: volume(blockstore),
  },
  {
    property,
    type: 'storage:ISCSI',
    matches: hasStorage,
    accepts: (id, writing) => isA(id, 'storage:NetworkStorage', writing),
    rules: volume(storage),
  },
  {
    property,
    type: 'compute:ServerCloud',
    matches: (xml) => first(xml, GROUP) !== undefined,
    accepts: (id, writing) => isA(id, 'compute:ServerCloud', writing),
    rules: machine(group),
  },
  {
    property,
    type: 'compute:ComputeElement',
    accepts: (id, writing) => isA(id, 'compute:ComputeElement', writing),
    rules: machine(),
  },
  {
    property: 'sv:carries',
    type: 'sv:ForeignNode',
    accepts: (id, writing) => writing.is(id, 'sv:ForeignNode'),
    rules: [CARRIED],
  },
];

export const NODES = parts({ name: 'node', identify, shapes: SHAPES });
