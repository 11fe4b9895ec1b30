// A two-site federation with scarce tags, and requests for it.
import { PREFIXES } from '../../../ontology/terms.ts';

export const turtle = (body) =>
  ['sv', 'collections', 'compute', 'domain', 'exogeni', 'layer', 'modify', 'request', 'topology']
    .map((prefix) => `@prefix ${prefix}: <${PREFIXES[prefix]}> .\n`)
    .join('') + body;

export const domainId = (name) => `https://${name}.example/net#${name}`;
export const portId = (name) => `https://${name}.example/net#uplink`;

export function site(name, peer, { tags = '100-102', servers = 5000 } = {}) {
  return turtle(`@prefix : <https://${name}.example/net#> .
    :${name} a sv:Domain ; layer:isLabelProducer true ; sv:tags "2000-2999" ; sv:pool :vms ; topology:hasInterface :uplink .
    :vms domain:hasResourceType compute:VM ; collections:size ${servers} ; compute:hasUnitServer exogeni:ExoGENIUnitServer .
    :uplink topology:linkTo <${portId(peer)}> ; layer:bandwidth 1000000000 ; sv:tags "${tags}" .`);
}

export const SITES = { 'east.ttl': site('east', 'west'), 'west.ttl': site('west', 'east') };

export function request(fields) {
  const image = { url: 'https://images.example/debian.xml', hash: 'ab'.repeat(20) };
  return JSON.stringify({ '@context': 'urn:selvedge:context', id: '#slice', image, ...fields }, null, 2);
}

export function dumbbell({ bandwidth = 1e8, right = 'west', bootScript, ...fields } = {}) {
  const nodes = [
    { id: '#left', domain: 'east', size: 'XOSmall', bootScript },
    { id: '#right', domain: right, size: 'XOSmall' },
  ];
  return request({ nodes, links: { id: '#wire', bandwidth, connects: ['#left', '#right'] }, ...fields });
}

export function cluster(count) {
  const lan = { id: '#lan', type: 'Broadcast', connects: [{ node: '#workers', address: '10.0.0.1/16' }] };
  return request({ nodes: { id: '#workers', domain: 'east', size: 'XOSmall', count }, links: lan });
}

export function growth(by) {
  return turtle(`<#change> a modify:ModifyReservation ; collections:element <#grow> .
    <#grow> a modify:ModifyElement ; modify:modifySubject <#workers> ; modify:increaseBy ${by} .`);
}

export const SELF_LOOP = request({
  nodes: { id: '#only', size: 'XOSmall', dependsOn: '#only' },
});

export const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
