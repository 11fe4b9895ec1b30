import { readFileSync } from 'node:fs';
import { XmlDocument, XsdValidator } from 'libxml2-wasm';
import { xmlRegisterFsInputProviders } from 'libxml2-wasm/lib/nodejs.mjs';
import { sharedFile } from './requirements.js';

// Schemas name each other by relative paths.
xmlRegisterFsInputProviders();
const validators = new Map();

/** What a schema of the corpus finds wrong with a document. */
export function xsdErrors(text, schema) {
  if (!validators.has(schema)) {
    const url = sharedFile(`corpus/${schema}`);
    validators.set(schema, XsdValidator.fromDoc(XmlDocument.fromBuffer(readFileSync(url), { url })));
  }
  const document = XmlDocument.fromString(text);
  try {
    validators.get(schema).validate(document);
    return [];
  } catch (error) {
    return error.details.map(({ message }) => message);
  } finally {
    document.dispose();
  }
}
