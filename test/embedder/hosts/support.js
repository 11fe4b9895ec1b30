import { expect } from 'vitest';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFile, describeText, domainsOf } from '../../support/descriptions.js';
import { projectFile } from '../../support/requirements.js';

export const caseFile = (name) => describeFile(projectFile(`test/embedder/hosts/cases/${name}`));

export const shortForm = (fields) =>
  JSON.stringify({ '@context': 'urn:selvedge:context', image: 'SiteDefaultImage', ...fields });

/** The advertisement of the site `lab`, with one pool. */
export const labText = (pool, more) =>
  JSON.stringify({
    '@context': ['urn:selvedge:context', { '@base': 'urn:lab:site' }],
    id: '#lab',
    type: 'Domain',
    tags: '100-199',
    pools: { id: '#pool', resourceType: 'VM', ...pool },
    ...more,
  });

export const lab = async (pool) => domainsOf([await describeText(labText(pool))]);

export function requestIn(description) {
  const reading = readRequest(description);
  expect(reading.reasons ?? []).toEqual([]);
  return reading.request;
}

export const asking = async (fields) => requestIn(await describeText(shortForm(fields)));

export const hostsOf = ({ nodes }) => nodes.map(({ host }) => host?.split(/[#+]/).at(-1));
