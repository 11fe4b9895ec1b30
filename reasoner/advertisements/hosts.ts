import { plus } from '../../model/amounts.ts';
import { addTo, compact, sortedSet, unlessEmpty } from '../../model/collections.ts';
import { type Domain, type Hardware, type Host, POOL_MEASURES, type Pool, type Resources } from '../../model/domain.ts';
import { localName } from '../../model/names.ts';
import { hostUrn } from '../../model/urn.ts';
import { iri, term } from '../../ontology/terms.ts';
import { componentsOf, type HardwareRecords, hardwareName } from '../hardware.ts';
import { schemaOf } from '../inference/schema.ts';
import { numberIn, resourcesOf } from '../sparql/fields.ts';
import type { LabelSet } from './label-sets.ts';

/** Where cores are counted, even a virtual machine that states no size takes one. */
const LEAST_MACHINE: Resources = { cores: 1 };
const SUBKINDS = ['sv:SmartNIC', 'sv:SharedNIC', 'sv:NVME'] as const;

/** Adds hosts, hardware types and components to the pools of one group of documents. */
export class HostReader {
  /** By the lower-case name of each class, the names of those above it. */
  readonly #classes = new Map<string, string[]>();

  constructor(
    subjects: ReadonlySet<string>,
    private readonly hardware: HardwareRecords,
    private readonly sizes: ReadonlyMap<string, LabelSet>,
  ) {
    if (hardware.size === 0) return;
    const note = (id: string, classes: readonly string[]): void => {
      for (const above of classes.filter((other) => other !== id && other !== iri('sv:Component')))
        addTo(this.#classes, localName(id).toLowerCase(), localName(above));
    };
    for (const kind of SUBKINDS)
      note(
        iri(kind),
        schemaOf([])
          .classesOf(term(kind))
          .map(({ id }) => id),
      );
    for (const id of subjects) note(id, hardware.get(id)?.above ?? []);
  }

  equip(pool: Pool, domain: Pick<Domain, 'id' | 'aliases'>): Pool {
    const own = this.#hardwareOf(pool.id);
    const hosts = this.hardware.get(pool.id)?.host?.map((id) => withUrn(this.#hostOf(id, pool, own), domain));
    const countsOnlyCores =
      pool.kind === 'vm' && pool.capacity.units === undefined && pool.capacity.cores !== undefined;
    if (!hosts) return compact({ ...pool, ...own, unit: pool.unit ?? (countsOnlyCores ? LEAST_MACHINE : undefined) });
    const stated = this.#sizeOf(pool.id);
    const capacity = POOL_MEASURES.flatMap((measure) => {
      const total = hosts.reduce((all, host) => plus(measure, all, host.capacity[measure] ?? Infinity), 0);
      const limit = Math.min(total, stated[measure] ?? Infinity);
      return limit === Infinity ? [] : [[measure, limit]];
    });
    const unit = pool.kind === 'vm' ? { ...LEAST_MACHINE, ...pool.unit } : pool.unit;
    return compact({ ...pool, capacity: Object.fromEntries(capacity), unit, hosts });
  }

  /** A pool's hardware type is that of all its hosts. */
  #hostOf(id: string, { kind }: Pool, ofPool: Hardware): Host {
    const { units, ...size } = this.#sizeOf(id);
    const { hardwareTypes = [], components } = this.#hardwareOf(id);
    const isWhole = kind === 'bare-metal';
    return compact({
      id,
      aliases: this.hardware.get(id)?.alias,
      capacity: isWhole ? { units: Math.min(1, units ?? 1) } : compact({ units, ...size }),
      unit: isWhole && Object.keys(size).length > 0 ? size : undefined,
      hardwareTypes: unlessEmpty(sortedSet([...hardwareTypes, ...(ofPool.hardwareTypes ?? [])])),
      components,
    });
  }

  #sizeOf(id: string): Resources {
    const { size, cores, memory, disk } = this.sizes.get(id) ?? {};
    return compact({ units: numberIn(size), ...resourcesOf(cores, memory, disk) });
  }

  #hardwareOf(id: string): Hardware {
    const above = (name: string): readonly string[] => this.#classes.get(name.toLowerCase()) ?? [];
    const types = this.hardware.get(id)?.hardwareType?.map(hardwareName) ?? [];
    return compact({
      hardwareTypes: unlessEmpty(sortedSet(types.flatMap((type) => [type, ...above(type)]))),
      components: unlessEmpty(componentsOf(id, this.hardware, above)),
    });
  }
}

/** RSpecs name a host by a URN, so each has one. */
function withUrn(host: Host, domain: Pick<Domain, 'id' | 'aliases'>): Host {
  return { ...host, aliases: sortedSet([...(host.aliases ?? []), hostUrn(domain, host)]) };
}
