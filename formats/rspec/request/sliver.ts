import { unescape as percentDecoded } from 'node:querystring';
import { readBoolean } from '../../../model/scalars.ts';
import { asIri } from '../../../model/urn.ts';
import { literal } from '../../../ontology/graph-builder.ts';
import { iri } from '../../../ontology/terms.ts';
import { didYouMean } from '../../../reasoner/validation/names.ts';
import { edit, first, setAttribute } from '../mapping/draft.ts';
import { parts } from '../mapping/parts.ts';
import { fact, inTurn, type Rule, within } from '../mapping/rule.ts';
import { attribute, isIri, NUMBER } from '../mapping/values.ts';
import { EMULAB } from '../namespaces.ts';
import { SLIVER_TYPE, type SliverType, sliverTypeNamed, sliverTypes } from '../sliver-types.ts';
import { NDL, ndlName, setNdlName } from './identity.ts';

interface Machine {
  /** The resource type. */
  readonly type: string;
  readonly size: string | undefined;
}

const TYPES = { vm: iri('compute:VM'), 'bare-metal': iri('compute:BareMetalCE') };
const DEFAULT_IMAGE = iri('sv:SiteDefaultImage');

/** A name that is not in the table becomes a size that nothing defines, which validation refuses. */
function machineNamed(name: string): Machine {
  const known = sliverTypeNamed(name);
  if (known) return { type: TYPES[known.kind], size: known.size };
  return { type: TYPES.vm, size: isIri(name) ? asIri(name) : SLIVER_TYPE + encodeURIComponent(name) };
}

function entryFor({ type, size }: Machine): SliverType | undefined {
  const sized = [...sliverTypes().values()].filter((entry) => entry.size === size);
  return sized.find((entry) => (entry.kind === 'vm') === (type === TYPES.vm)) ?? sized[0];
}

function nameOf(machine: Machine): string {
  const { size = 'default-vm' } = machine;
  return (
    entryFor(machine)?.name ?? (size.startsWith(SLIVER_TYPE) ? percentDecoded(size.slice(SLIVER_TYPE.length)) : size)
  );
}

const machine = fact<Machine>({
  children: ['sliver_type', NDL],
  get(xml) {
    const sliver = first(xml, 'sliver_type');
    const name = sliver?.attributes.name;
    // So that a sliver type which was made to hold an image is given a name.
    if (sliver && name === undefined) return undefined;
    const isExclusive = readBoolean(xml.attributes.exclusive);
    const { type, size } =
      name === undefined ? { type: TYPES[isExclusive ? 'bare-metal' : 'vm'], size: undefined } : machineNamed(name);
    const exact = ndlName(xml, 'type');
    return { type: exact ? asIri(exact) : type, size };
  },
  put(xml, value) {
    const name = value && nameOf(value);
    edit(xml, 'sliver_type', (sliver) => setAttribute(sliver, 'name', name));
    setNdlName(xml, 'type', value && name && machineNamed(name).type !== value.type ? value.type : undefined);
  },
  state(id, value, reading) {
    reading.describe(id, { 'domain:hasResourceType': value.type, 'compute:specificCE': value.size });
    if (!value.size?.startsWith(SLIVER_TYPE)) return;
    const { resources } = entryFor(value) ?? {};
    if (!resources) {
      const hint = didYouMean(
        nameOf(value),
        Array.from(sliverTypes().values(), ({ name }) => name),
      );
      reading.describe(id, { 'sv:unknownSliverType': literal(nameOf(value)), 'sv:hint': literal(hint) });
    } else if (reading.name('size', value.size, id) === id) {
      reading.describe(value.size, {
        'compute:numCPUCores': resources.cores,
        'compute:memoryCapacity': resources.memory,
        'storage:storageCapacity': resources.disk,
      });
    }
  },
  find(id, writing) {
    const unstated = TYPES[writing.is(id, 'compute:BareMetalCE') ? 'bare-metal' : 'vm'];
    const type = writing.takeOne(id, 'domain:hasResourceType')?.id ?? unstated;
    const size = writing.takeOne(id, 'compute:specificCE')?.value;
    if (size?.startsWith(SLIVER_TYPE) && entryFor({ type, size })) writing.takeAbout(size);
    for (const note of ['sv:unknownSliverType', 'sv:hint'] as const) writing.take(id, note);
    return { type, size };
  },
});

/** In an RSpec, no image means the site's default. NDL-OWL can also just lack one, which validation refuses. */
const defaultImage: Rule = {
  read(xml, id, reading) {
    const isDefault = !first(xml, 'sliver_type', 'disk_image') && ndlName(xml, 'image') !== 'missing';
    if (isDefault) reading.describe(id, { 'compute:diskImage': DEFAULT_IMAGE });
    setNdlName(xml, 'image', undefined);
  },
  write(xml, id, writing) {
    writing.take(id, 'compute:diskImage', (image) => image.id === DEFAULT_IMAGE);
    if (!writing.resource(id, 'compute:diskImage')) setNdlName(xml, 'image', 'missing');
  },
};

const location = fact<string>({
  get: ({ attributes }) => attributes.name ?? attributes.url,
  put(xml, url) {
    if (url !== undefined) setAttribute(xml, 'url', undefined);
    setAttribute(xml, 'name', url);
  },
  state: (id, url, reading) => reading.describe(id, { 'topology:hasURL': literal(url) }),
  find: (id, writing) => writing.takeOne(id, 'topology:hasURL')?.value,
});

const image = parts({
  name: 'disk_image',
  shapes: [
    {
      property: 'compute:diskImage',
      type: 'compute:DiskImage',
      matches: (_, index) => index === 0,
      accepts: (id) => id !== DEFAULT_IMAGE,
      rules: [location, attribute('version', 'topology:hasGUID'), attribute('description', 'topology:hasName')],
    },
  ],
});

const measures = within(
  [EMULAB, 'xen'],
  [
    attribute('cores', 'compute:numCPUCores', NUMBER),
    attribute('ram', 'compute:memoryCapacity', NUMBER),
    attribute('disk', 'storage:storageCapacity', NUMBER),
  ],
);

/** A machine's kind, size and image. */
export const SLIVER = inTurn([machine, defaultImage, within('sliver_type', [image, measures])]);
