import type { Domain } from '../../model/domain.ts';
import { readNumber } from '../../model/scalars.ts';
import { readBandwidth, readBytes } from '../../model/units.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Element } from './graph.ts';
import { speedInLabel } from './speeds.ts';

function notNegative(text: string): number | undefined {
  const value = readNumber(text);
  return value !== undefined && value >= 0 ? value : undefined;
}

/** The tags of a wire that can carry no circuit. An empty value would count as absent. */
export const NO_TAG = 'no tag';

/** As Python, R and data frames write a missing number. */
const NO_VALUE = /^(nan|na|none|null)$/i;
const MS_PER_UNIT: Readonly<Record<string, number>> = { s: 1000, ms: 1, us: 0.001, µs: 0.001 };

/** Reads attributes by any of their usual names, in any case. */
export class Values {
  constructor(private readonly file: string) {}

  text(element: Element, ...names: string[]): string | undefined {
    return this.read(element, names, (text) => text, 'text');
  }

  read<T>(
    { data, line }: Element,
    names: readonly string[],
    parse: (text: string) => T | undefined,
    expected: string,
  ): T | undefined {
    for (const name of names) {
      const key = Object.keys(data).find((each) => each.toLowerCase() === name && data[each] !== undefined);
      const text = key === undefined ? undefined : data[key];
      if (text === undefined || (expected !== 'text' && NO_VALUE.test(text))) continue;
      const value = parse(text);
      if (value !== undefined) return value;
      throw new UnreadableError(this.file, `${key} must be ${expected}, not "${text.slice(0, 60)}"`, line);
    }
    return undefined;
  }

  amount(element: Element, ...names: string[]): number | undefined {
    return this.read(element, names, notNegative, 'a number, 0 or more');
  }

  /** `unit` is the bytes that a bare number counts. */
  size(node: Element, name: string, unit: number): number | undefined {
    const parse = (text: string): number | undefined => {
      const bytes = readBytes(text);
      return bytes === undefined ? notNegative(text) : bytes / unit;
    };
    return this.read(node, [name], parse, 'a number, or a size such as 16 GB');
  }

  latency(edge: Element): number | undefined {
    const parse = (text: string): number | undefined => {
      const [, amount = '', unit = 'ms'] = /^(.*?)([muµ]?s)?$/s.exec(text) ?? [];
      const value = notNegative(amount);
      return value && value * (MS_PER_UNIT[unit] as number);
    };
    return this.read(edge, ['latency', 'delay'], parse, 'a number of ms');
  }

  bandwidth(edge: Element): number | undefined {
    const names = ['linkspeedraw', 'bandwidth', 'capacity', 'speed', 'bw'];
    const parse = (text: string): number | undefined => (/^inf(inity)?$/i.test(text) ? Infinity : readBandwidth(text));
    const stated = this.read(edge, names, parse, 'a number of bit/s, or a rate such as 10 Gbit/s');
    if (stated === Infinity) return undefined;
    const inParts = (): number | undefined =>
      readBandwidth(`${this.text(edge, 'linkspeed')}${this.text(edge, 'linkspeedunits')}`);
    return stated ?? inParts() ?? speedInLabel(this.text(edge, 'linklabel') ?? '');
  }

  location(node: Element): Domain['location'] {
    const degrees = (most: number, ...names: string[]): number | undefined => {
      const within = (text: string): number | undefined =>
        Math.abs(readNumber(text) ?? Infinity) <= most ? Number(text) : undefined;
      return this.read(node, names, within, `from -${most} to ${most} degrees`);
    };
    const [latitude, longitude] = [degrees(90, 'latitude', 'lat'), degrees(180, 'longitude', 'lon', 'long', 'lng')];
    return latitude === undefined || longitude === undefined ? undefined : { latitude, longitude };
  }
}
