import { DataFactory, type Quad_Object } from 'n3';
import { MAGNITUDE } from '../../model/scalars.ts';
import type { TermName } from '../../ontology/terms.ts';
import type { Rewrite } from './rewrite.ts';

const BIT_RATE = new RegExp(String.raw`^(\+?${MAGNITUDE})\s*([kmgtKMGT]?)(?:b/s|bps|[bB]its?(?:/s)?)?$`);

/** `100 Mbit/s`, `1Gbps` or `10G`. Bytes are not read, since `MB/s` is so often written for bits. */
export function readBandwidth(text: string): number | undefined {
  const [, amount, prefix = ''] = BIT_RATE.exec(text.trim()) ?? [];
  if (amount === undefined) return undefined;
  return Math.round(Number(amount) * 1000 ** (prefix ? 'KMGT'.indexOf(prefix.toUpperCase()) + 1 : 0));
}

/** Gives each bandwidth that has a unit in bit/s. */
export function expandBandwidths(edit: Rewrite, property: TermName = 'layer:bandwidth'): void {
  edit.replace(property, (_, { value }) => {
    const rate = /[a-z]\s*$/i.test(value) ? readBandwidth(value) : undefined;
    return rate === undefined ? undefined : { [property]: rate };
  });
}

/** In JSON, `count` is the member count of a group. On a component it is the number of devices. */
export function expandComponentCounts(edit: Rewrite): void {
  const components = new Set(edit.uses('sv:hasComponent').map(({ object }) => object.id));
  edit.replace('layer:numCE', (id, count) => (components.has(id) ? { 'sv:count': count } : undefined));
}

const SECONDS: Readonly<Record<string, number>> = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };
const AMOUNT = new RegExp(`(${MAGNITUDE}) ?([wdhms])`, 'g');
const UNIT = 'w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?';
const IN_WORDS = new RegExp(`^[+]?(${MAGNITUDE} ?(${UNIT}),? ?)+$`);
const IN_ISO_8601 = new RegExp('^p(Nw)?(Nd)?(t(Nh)?(Nm)?(Ns)?)?$'.replaceAll('N', MAGNITUDE));

/** The seconds in `2h`, `1 day 12 hours` or `PT90M`. */
export function readDuration(text: string): number | undefined {
  const written = text.trim().toLowerCase().replace(/\s+/g, ' ');
  if (written.length > 100 || !(IN_WORDS.test(written) || IN_ISO_8601.test(written))) return undefined;
  return [...written.matchAll(AMOUNT)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0),
    0,
  );
}

/** JSON has only strings for names, so one that is a whole IRI is taken as that IRI. */
export function asResource(value: Quad_Object): Quad_Object {
  const isIri = value.termType === 'Literal' && /^[a-z][a-z\d+.-]*:[^\s<>"{}|\\^`]+$/i.test(value.value);
  return isIri ? DataFactory.namedNode(value.value) : value;
}
