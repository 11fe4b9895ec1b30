import { xsdErrors } from '../xsd.js';

const SCHEMAS = {
  request: '3/request',
  advertisement: '3/ad',
  manifest: '3/manifest',
  stitching: 'stitch-0.1/stitch-schema',
};

/** What GENI's schemas find wrong with an RSpec, or with its stitching extension. */
export function schemaErrors(text, schema) {
  const document = schema === 'stitching' ? /<stitching .*<\/stitching>/s.exec(text)[0] : text;
  return xsdErrors(document, `rspec/xsd/${SCHEMAS[schema]}.xsd`);
}
