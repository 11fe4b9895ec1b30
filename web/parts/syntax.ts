import { HighlightStyle, StreamLanguage } from '@codemirror/language';
import { json } from '@codemirror/legacy-modes/mode/javascript';
import { sparql } from '@codemirror/legacy-modes/mode/sparql';
import { turtle } from '@codemirror/legacy-modes/mode/turtle';
import { xml } from '@codemirror/legacy-modes/mode/xml';
import { tags } from '@lezer/highlight';

export const LANGUAGES = {
  json: StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
  sparql: StreamLanguage.define(sparql),
  turtle: StreamLanguage.define(turtle),
  xml: StreamLanguage.define(xml),
};

export type Syntax = keyof typeof LANGUAGES;

/** A guess that only chooses colours. The server tells the format for itself. */
export function guessSyntax(text: string): Syntax {
  if (/^\s*<([?!]|[\w:.-]+\s)/.test(text)) return 'xml';
  return /^\s*[{[]/.test(text) ? 'json' : 'turtle';
}

export const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.string, color: 'var(--site)' },
  { tag: [tags.keyword, tags.tagName, tags.propertyName, tags.meta], color: 'var(--accent)' },
  { tag: [tags.number, tags.bool, tags.local(tags.variableName)], color: 'var(--busy)' },
  { tag: [tags.attributeName, tags.standard(tags.variableName)], color: 'var(--multipoint)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);
