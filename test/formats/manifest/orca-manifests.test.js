// ORCA's manifests in the shapes that it gives them, cut down to the triples that matter.
import { describe, expect, it } from 'vitest';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { writeRspec } from '../../../formats/rspec/write.ts';
import { PREFIXES } from '../../../ontology/terms.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeText } from '../../support/descriptions.js';
import { find, parse } from '../../support/rspec/inspect.js';

const PROLOGUE = Object.entries(PREFIXES).map(([name, iri]) => `PREFIX ${name}: <${iri}>`);
const manifest = (body) => describeText(`BASE <http://slice.example/one>\n${PROLOGUE.join('\n')}\n${body}`);

const machine = (name, site, ...ends) => `
  <#${name}> a compute:ComputeElement ; request:inDomain <${site}.rdf#${site}/Domain/vm> ; compute:diskImage sv:SiteDefaultImage ;
    request:hasReservationState request:Active ; topology:hasInterface ${ends.map((end) => `<#${end}>`).join(', ')} .`;
const end = (name, address) => `
  <#${name}> a topology:Interface ; ip4:localIPAddress [ a ip4:IPAddress ; layer:label_ID "${address}" ; ip4:netmask "255.255.255.0" ] .`;
const standIn = (name, of, address) =>
  `<#${name}> a ip4:IPAddress ; owl:sameAs <#${of}> ; layer:label_ID "${address}/24" .`;

const attributesOf = async (description, local) =>
  find(parse(await writeRspec(description)), local).map(({ attributes }) => attributes);

describe("a manifest of ORCA's", () => {
  it('with a group is a request for that group, and gives each member its own address', async () => {
    const description = await manifest(`
      <#> a request:Reservation ; collections:element <#head>, <#pool>, <#lan> .
      <#manifest> a request:Manifest ; collections:element <#head>, <#pool/0>, <#pool/1>, <#lan> .
      <#pool> a compute:ServerCloud ; layer:numCE 2 ; compute:diskImage sv:SiteDefaultImage ; topology:hasInterface <#lan-pool> .
      <#lan> a topology:NetworkConnection, topology:LinkConnection ; request:inDomain <a.rdf#a/Domain> ; rdfs:label "7" ;
        topology:hasInterface <#head/IP/1>, <#pool/0/IP/1>, <#pool/1/IP/1> .
      ${machine('head', 'a', 'lan-head', 'head/IP/1')} ${end('lan-head', '10.0.0.1')} ${end('lan-pool', '10.0.0.20')}
      ${standIn('head/IP/1', 'lan-head', '10.0.0.1')}
      ${[0, 1].map((n) => `${machine(`pool/${n}`, 'a', `pool/${n}/IP/1`)} <#pool/${n}> compute:hasRequestGroupURL "http://slice.example/one#pool" . ${standIn(`pool/${n}/IP/1`, 'lan-pool', `10.0.0.2${n}`)}`).join('')}`);

    const { request } = readRequest(description);
    expect(request.nodes).toMatchObject([{}, { group: { members: [0, 1] } }]);
    expect(request.links[0].ends.map(({ address }) => address)).toEqual(['10.0.0.1', '10.0.0.20']);
    expect((await attributesOf(description, 'ip')).map(({ address }) => address)).toEqual([
      '10.0.0.1',
      '10.0.0.20',
      '10.0.0.21',
    ]);
  });

  it('with a stitch port is a request for that port and tag', async () => {
    const description = await manifest(`
      <#> a request:Reservation ; collections:element <#vm>, <#link>, <orca.rdf#1234/Stitching/Domain> .
      <#manifest> a request:Manifest ; collections:element <#link> .
      <orca.rdf#1234/Stitching/Domain> a topology:Device ; request:inDomain <orca.rdf#1234/Stitching/Domain> ;
        compute:inRequestNetworkConnection <#link> ; topology:hasInterface <#far/intf> .
      <#far> a topology:Device ; request:inDomain <orca.rdf#1234/Stitching/Domain> .
      <#far/intf> a topology:Interface ; layer:label <#tag> ; topology:interfaceOf <orca.rdf#1234/Stitching/Domain> .
      <#tag> a layer:Label ; layer:label_ID "3739" .
      <net.rdf#port> a topology:Interface ; layer:label <#tag> .
      <#link> a topology:NetworkConnection ; topology:hasInterface <#vm-if>, <net.rdf#port> ; collections:item <#border>, <#vm> .
      <#border> a topology:LinkConnection ; topology:hasInterface <net.rdf#port>, <#far/intf> .
      ${machine('vm', 'a', 'vm-if')} ${end('vm-if', '10.0.0.1')}`);

    expect(readRequest(description).request.stitchPorts).toEqual([
      { id: 'http://slice.example/one#far', port: 'http://slice.example/net.rdf#port', tags: [3739, 3739] },
    ]);
    expect(await attributesOf(description, 'interface_ref')).toHaveLength(2);
  });

  it('with a multipoint link, whose results hang on the reservation, has that link with all its ends', async () => {
    const sites = ['a', 'b', 'c'];
    const description = await manifest(`
      <#> a request:Reservation, topology:NetworkConnection ; collections:element <#a>, <#b>, <#c>, <#vlan> ;
        collections:item <#a>, <#b>, <#c>, <#border> .
      <#manifest> a request:Manifest ; collections:element <#> .
      <#border> a topology:LinkConnection ; topology:hasInterface <net.rdf#one>, <net.rdf#other> .
      <#vlan> a topology:BroadcastConnection ; topology:hasInterface <#a-if>, <#b-if>, <#c-if> .
      ${sites.map((name, n) => machine(name, name, `${name}-if`) + end(`${name}-if`, `10.0.0.${n + 1}`)).join('')}`);

    expect(readRequest(description).request.links).toMatchObject([{ ends: { length: 3 } }]);
    expect(readManifest(description).links).toMatchObject([{ id: 'http://slice.example/one#vlan' }]);
    expect(await attributesOf(description, 'interface_ref')).toHaveLength(3);
  });
});
