import type { Domain } from '../../model/domain.ts';
import { readNumber } from '../../model/scalars.ts';
import { readBandwidth } from '../../model/units.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import type { Element } from './graph.ts';
import { speedInLabel } from './speeds.ts';

export function notNegative(text: string): number | undefined {
  const value = readNumber(text);
  return value !== undefined && value >= 0 ? value : undefined;
}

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
      // Data frames write a missing number as NaN.
      if (text === undefined || (expected !== 'text' && /^nan$/i.test(text))) continue;
      const value = parse(text);
      if (value !== undefined) return value;
      throw new UnreadableError(this.file, `${key} must be ${expected}, not "${text.slice(0, 60)}"`, line);
    }
    return undefined;
  }

  amount(element: Element, ...names: string[]): number | undefined {
    return this.read(element, names, notNegative, 'a number, 0 or more');
  }

  bandwidth(edge: Element): number | undefined {
    const names = ['linkspeedraw', 'bandwidth', 'capacity', 'speed', 'bw'];
    const stated = this.read(edge, names, readBandwidth, 'a number of bit/s, or a rate such as 10 Gbit/s');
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
