import { readFileSync } from 'node:fs';
import { packageFile } from '../ontology/package-file.ts';

export const { version: VERSION, description: DESCRIPTION }: { version: string; description: string } = JSON.parse(
  readFileSync(packageFile('package.json'), 'utf8'),
);
