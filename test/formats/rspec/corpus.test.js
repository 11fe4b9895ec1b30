import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { find, meaning, parse } from '../../support/rspec/inspect.js';
import { roundTrip } from '../../support/rspec/pipeline.js';
import { schemaErrors } from '../../support/rspec/schemas.js';

describeWithShared('real RSpecs', () => {
  const index = JSON.parse(readFileSync(sharedFile('corpus/rspec/index.json'), 'utf8'));
  const formats = ['turtle', 'rdfxml', 'jsonld'];

  it.each(index.map((entry, number) => ({ ...entry, format: formats[number % formats.length] })))(
    '$file comes back from $format',
    async ({ file, format, type, xsdValid, nodes, links }) => {
      const input = readFileSync(sharedFile(`corpus/rspec/${file}`));
      const output = await roundTrip(input, format);
      const root = parse(output);

      expect(meaning(root)).toEqual(meaning(parse(input)));
      const count = (local) =>
        find(root, local).filter((element) => root.children.includes(element) && element.uri === root.uri).length;
      expect([count('node'), count('link')]).toEqual([nodes, links]);
      if (xsdValid) expect(schemaErrors(output, type)).toEqual([]);
    },
    60_000,
  );
});
