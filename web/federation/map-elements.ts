import type { ElementDefinition, Position } from 'cytoscape';
import type { DomainView } from '../api/types.ts';
import { textWidth } from '../graph/sketch.ts';
import { NEARLY_FULL } from '../parts/marks.tsx';
import { figuresText } from '../text/amounts.ts';
import { inWords } from '../text/names.ts';
import { type Bundle, drawnName, type Federation, pairId } from './federation.ts';
import { domainLoad, highest, portLoad } from './load.ts';

/** What a plan or a refusal draws on the federation. */
export interface Overlay {
  readonly domains: ReadonlyMap<string, 'used' | 'blamed'>;
  readonly lines: readonly OverlayLine[];
  /** Text to show over a domain. */
  readonly flags: ReadonlyMap<string, string>;
}

export interface OverlayLine {
  readonly ends: readonly [string, string];
  readonly label: string;
  readonly kind: 'primary' | 'backup' | 'blamed';
}

const loadClasses = (load: number): string => (load >= NEARLY_FULL ? 'loaded full' : load > 0 ? 'loaded' : '');

/** Room around the outermost domains for their labels. */
export function marginFor(elements: readonly ElementDefinition[]): Position {
  const labels = elements.flatMap(({ data }) => (data.source ? [] : textWidth(data.label)));
  return { x: Math.max(44, highest(labels) / 2 + 12), y: 62 };
}

function domainElement(domain: DomainView, federation: Federation, classes: string, load = 0): ElementDefinition {
  const { id, name, role } = domain;
  const trouble = federation.troubleAt(domain);
  return {
    data: { id, label: drawnName(name), title: trouble ? `${name}: ${inWords(trouble)}` : name, load },
    classes: `domain ${role} ${classes} ${trouble ?? ''}`,
  };
}

export function wireElement({ id, ends: [source, target], ports }: Bundle, federation: Federation): ElementDefinition {
  const load = Math.min(1, highest(ports.map(portLoad)));
  const trouble = federation.troubleAmong(ports);
  const lines = ports.slice(0, 8).map((port) => [port.name, ...figuresText(port)].join(' · '));
  return {
    data: { id, source, target, load, title: lines.join('\n') },
    classes: `wire ${loadClasses(load)} ${trouble ?? ''}`,
  };
}

export function loadElements(federation: Federation): ElementDefinition[] {
  return [
    ...federation.domains.map((domain) => {
      const load = Math.min(1, domainLoad(domain));
      return domainElement(domain, federation, loadClasses(load), load);
    }),
    ...federation.bundles.map((bundle) => wireElement(bundle, federation)),
  ];
}

/** A slice's plan may name domains that have since been withdrawn, which are left out. */
export function overlayElements(federation: Federation, { domains, lines, flags }: Overlay): ElementDefinition[] {
  const isKnown = (id: string): boolean => federation.domain(id) !== undefined;
  const covered = new Set(lines.map(({ ends }) => pairId(...ends)));
  return [
    ...federation.domains.map((domain) =>
      domainElement(domain, federation, domains.has(domain.id) ? `used magnified ${domains.get(domain.id)}` : 'aside'),
    ),
    ...federation.bundles
      .filter(({ id }) => !covered.has(id))
      .map(({ id, ends: [source, target], ports }) => ({
        data: { id, source, target },
        classes: `wire aside ${federation.troubleAmong(ports) ?? ''}`,
      })),
    ...lines
      .filter(({ ends }) => ends.every(isKnown))
      .map(({ ends: [source, target], label, kind }) => ({
        data: { id: `${kind} ${pairId(source, target)}`, source, target, label, title: label },
        classes: `route magnified ${kind}`,
      })),
    ...[...flags]
      .filter(([anchor]) => isKnown(anchor))
      .map(([anchor, label]) => ({
        data: { id: `flag ${anchor}`, anchor, label },
        classes: `flag magnified ${domains.get(anchor)}`,
      })),
  ];
}
