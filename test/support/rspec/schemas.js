import { readdirSync, readFileSync } from 'node:fs';
import { XmlBufferInputProvider, XmlDocument, XsdValidator, xmlRegisterInputProvider } from 'libxml2-wasm';
import { sharedFile } from '../requirements.js';

const SCHEMAS = {
  request: '3/request',
  advertisement: '3/ad',
  manifest: '3/manifest',
  stitching: 'stitch-0.1/stitch-schema',
};
const validators = new Map();

function validatorOf(schema) {
  if (validators.size === 0) {
    const folder = sharedFile('corpus/rspec/xsd/3');
    const files = readdirSync(folder).map((file) => [file, readFileSync(`${folder}/${file}`)]);
    xmlRegisterInputProvider(new XmlBufferInputProvider(Object.fromEntries(files)));
  }
  if (!validators.has(schema)) {
    const source = readFileSync(sharedFile(`corpus/rspec/xsd/${SCHEMAS[schema]}.xsd`));
    validators.set(schema, XsdValidator.fromDoc(XmlDocument.fromBuffer(source)));
  }
  return validators.get(schema);
}

/** What GENI's schemas find wrong with an RSpec, or with its stitching extension. */
export function schemaErrors(text, schema) {
  const document = XmlDocument.fromString(schema === 'stitching' ? /<stitching .*<\/stitching>/s.exec(text)[0] : text);
  try {
    validatorOf(schema).validate(document);
    return [];
  } catch (error) {
    return error.details.map(({ message }) => message);
  } finally {
    document.dispose();
  }
}
