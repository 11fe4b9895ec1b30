import { applyEdits, type JSONPath, modify, type ParseError, parse } from 'jsonc-parser';

/*
 * A form keeps no state of its own: it shows what the text says, and each field edits the text. So the two cannot fall
 * out of step, and whatever else was typed into the text stays as it is.
 */

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined unless the text is one whole JSON object. */
export function fieldsIn(text: string): Fields | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && isFields(value) ? value : undefined;
}

/** A value that is undefined or empty is taken out. */
export function withField(text: string, path: JSONPath, value: unknown): string {
  const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text, modify(text, path, isEmpty ? undefined : value, { formattingOptions }));
}

export const textIn = (value: unknown): string => (value === undefined ? '' : `${value}`);

/** JSON-LD lets a list of one go without its brackets. */
export const listIn = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
