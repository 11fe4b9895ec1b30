import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { NmlNames, networkOfAgent } from '../../../formats/nml/names.ts';
import { writeNml } from '../../../formats/nml/write.ts';
import { canJoin } from '../../../model/services.ts';
import { describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { selvedge } from '../../support/server.js';
import { xsdErrors } from '../../support/xsd.js';
import { circuit } from './circuits.js';

const OWN = networkOfAgent('urn:ogf:network:lab.example:2030:nsa');
const namesOf = (descriptions) => new NmlNames(new Substrate(domainsOf(descriptions)), OWN);
const readBack = async (names) => namesOf([await describeText(writeNml(names.substrate, OWN), 'topology.xml')]);
const describeFile = async (path) => [await describeText(readFileSync(sharedFile(path), 'utf8'), path)];

/** All that NML can say of each port, by its id there. */
function portsOf(names) {
  const { substrate } = names;
  const idsOf = (ports) => ports.map(({ id }) => names.idOf(id)).sort();
  const joinable = (port) =>
    substrate
      .portsAt(port.domain)
      .filter((other) => other.switch === port.switch && canJoin(port.advertised, other.advertised));
  const factsOf = (port) => ({
    bandwidth: port.bandwidth,
    tags: port.binds ? port.tags : 'a pool',
    untagged: port.advertised.untagged,
    translates: joinable(port).length > 0 && substrate.translatesAt(port.id),
    peers: idsOf(substrate.wiring.peersOf(port)),
    joins: idsOf(joinable(port)).join(' '),
  });
  return new Map(substrate.ports.map((port) => [names.idOf(port.id), factsOf(port)]));
}

async function expectRoundTrip(names) {
  const [before, after] = [portsOf(names), portsOf(await readBack(names))];
  expect([...after.keys()].sort()).toEqual([...before.keys()].sort());
  for (const [id, { tags, ...facts }] of before) {
    expect(after.get(id), id).toMatchObject(tags === 'a pool' ? facts : { tags, ...facts });
  }
}

describe('a federation as NML', () => {
  it('is read back with the same ports and wires, and stitches the same circuit', async () => {
    const names = namesOf(await describeFolder(projectFile('fixtures/federation')));
    await expectRoundTrip(names);
    const ends = ['harbor-lab', 'summit-observatory'].map((name) => names.idOf(names.portNamed(name)));
    expect(ends.map((id) => id.startsWith(`${OWN}:`))).toEqual([true, true]);
    expect((await circuit((await readBack(names)).substrate, ...ends)).outcome).toBe('embedded');
  });

  it('gives ports whose names would be written alike an id each, and the plain one to neither', async () => {
    const ports = ['1/1', '1_1', '1/2'].map((name) => ({
      urn: `r:${name}`,
      reservableVlans: [{ floor: 2, ceiling: 9 }],
    }));
    const names = namesOf([await describeText(JSON.stringify({ devices: [{ urn: 'r', ports }], adjcies: [] }))]);
    const ids = names.substrate.ports.map(({ id }) => names.idOf(id));
    expect(new Set(ids).size).toBe(3);
    expect(ids).toContain(`${OWN}:r:1_2`);
    expect(names.portNamed(`${OWN}:r:1_1`)).toBeUndefined();
    expect(ids.map((id) => names.portNamed(id))).toEqual(names.substrate.ports.map(({ id }) => id));
  });

  it('is a target of convert, for advertisements only', async () => {
    const written = await selvedge(['convert', projectFile('fixtures/federation/exchange.ttl'), '--to', 'nml']);
    expect(domainsOf([await describeText(written.stdout)])).toMatchObject([{ translates: true }]);
    const refused = await selvedge(['convert', projectFile('fixtures/requests/circuit.jsonld'), '--to', 'nml']);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('advertisement') });
  });
});

describeWithShared('real networks as NML', () => {
  it.each([
    ['ESnet', () => describeFile('corpus/networks/esnet-oscars.json')],
    ['the NSI networks', () => describeFolder(sharedFile('corpus/networks/nml'))],
    ['two services with a port in common', () => describeFile('cases/readers/nml-two-services.xml')],
  ])('%s pass the schema, and are read back', async (_, read) => {
    const names = namesOf(await read());
    expect(xsdErrors(writeNml(names.substrate, OWN, 0), 'nsi/schema/documents/nmlbase.xsd')).toEqual([]);
    await expectRoundTrip(names);
  });

  it("names the halves of another agent's port as that agent does", async () => {
    const written = writeNml(namesOf(await describeFile('corpus/nsi/wire/documents/topology.nml.xml')).substrate, OWN);
    expect(written).toContain('"urn:ogf:network:a.example:2026:topology:west-in"');
    expect(written).toContain('"urn:ogf:network:b.example:2026:topology:east-out"');
  });
});
