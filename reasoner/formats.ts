import type { Description, Source } from '../ontology/description.ts';
import { readRdf } from '../ontology/read.ts';
import { readText } from '../ontology/text.ts';

/** The door for every document: tells its format by its content, and gives it as an NDL-OWL graph. */
export async function readDescription(source: Source): Promise<Description> {
  return readRdf(readText(source));
}
