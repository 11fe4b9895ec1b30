import { createRequire } from 'node:module';

const require = createRequire(createRequire(import.meta.url).resolve('@comunica/query-sparql'));

/*
 * Comunica's HTTP set-up for Node imports undici 8, which does not load on Node 20. Its set-up for browsers needs only
 * `fetch`, and is put in the other's place as a bundler would.
 */
const SET_UP = '@comunica/actor-http-fetch/lib/FetchInitPreprocessor';
require(`${SET_UP}-browser`);
require.cache[require.resolve(SET_UP)] = require.cache[require.resolve(`${SET_UP}-browser`)];

export const { QueryEngine } = require('@comunica/query-sparql');
