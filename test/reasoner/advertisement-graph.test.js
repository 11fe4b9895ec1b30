import { describe, expect, it } from 'vitest';
import { writeRdf } from '../../ontology/write.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { describeFolder, describeText, domainsOf } from '../support/descriptions.js';
import { projectFile } from '../support/requirements.js';

const UNUSUAL = `
  @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  @prefix sv: <urn:selvedge:vocab#> .
  @prefix collections: <http://geni-orca.renci.org/owl/collections.owl#> .
  @prefix compute: <http://geni-orca.renci.org/owl/compute.owl#> .
  @prefix domain: <http://geni-orca.renci.org/owl/domain.owl#> .
  @prefix layer: <http://geni-orca.renci.org/owl/layer.owl#> .
  @prefix topology: <http://geni-orca.renci.org/owl/topology.owl#> .
  @prefix : <http://example.org/lab#> .
  :GpuMachine rdfs:subClassOf compute:BareMetalCE .
  :lab a sv:Domain ; topology:hasName "lab", "the lab" ; sv:pool :gpus, :vms ; topology:hasInterface :empty, :used .
  :gpus domain:hasResourceType :GpuMachine ; collections:size 2 .
  :vms domain:hasResourceType compute:VM ; compute:numCPUCores 0 ; compute:memoryCapacity 1500.5 .
  :empty sv:tags "" ; layer:bandwidth 0 .
  :used layer:bandwidth 10 ; sv:usedTags "7,9-11" .`;

describe('an advertisement written from domains', () => {
  it.each(['turtle', 'rdfxml', 'jsonld', 'ntriples'])(
    'reads back to them through %s',
    async (format) => {
      const domains = domainsOf([
        ...(await describeFolder(projectFile('fixtures/federation'))),
        await describeText(UNUSUAL),
      ]);
      expect(domains.find(({ name }) => name === 'lab').ports).toMatchObject([
        { tags: [], bandwidth: 0 },
        { usedTags: [7, 7, 9, 11] },
      ]);
      expect(domainsOf([await describeText(await writeRdf(advertisementGraph(domains), format))])).toEqual(domains);
    },
    60_000,
  );
});
