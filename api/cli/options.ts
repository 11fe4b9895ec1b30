import { InvalidArgumentError, Option } from 'commander';

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (!Number.isSafeInteger(value) || value < 0) throw new InvalidArgumentError('It must be a whole number.');
  return value;
}

export function adsOption(): Option {
  return new Option('--ads <path>', 'an advertisement, or a folder of them (may repeat)').argParser(repeated);
}

export function rulesOption(): Option {
  return new Option('--rules <dir>', 'a folder of your own validation rules (.rq)');
}

export function budgetOption(): Option {
  return new Option('--budget <steps>', 'search steps before a request is left undecided').argParser(wholeNumber);
}

/** The first format is the default. */
export function formatOption(formats: readonly string[]): Option {
  return new Option('--format <format>', 'what to print').choices(formats).default(formats[0]);
}
