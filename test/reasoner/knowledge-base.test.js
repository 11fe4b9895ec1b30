import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { localName } from '../../model/names.ts';
import { iri } from '../../ontology/terms.ts';
import { infer } from '../../reasoner/inference/infer.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { expandShortForms } from '../../reasoner/short-forms/expand.ts';
import { projectFile } from '../support/requirements.js';
import { brief, EX, folder, json, knowledgeOf, turtle } from './support/documents.js';

const A = 'http://a.example/#';
const B = 'http://b.example/#';
const EAST = 'a:east a sv:Domain ; topology:hasInterface a:p . a:p topology:linkTo b:p ; sv:tags "10-19" .';
const WEST = 'b:west a sv:Domain ; topology:hasInterface b:p . b:p topology:linkTo a:p ; sv:tags "15-29" .';

const documentsOf = (texts) =>
  Promise.all(Object.entries(texts).map(async ([name, text]) => [name, await turtle(text, name)]));
const load = async (texts) => knowledgeOf(await documentsOf(texts));
const portsOf = ({ domains }) =>
  Object.fromEntries(domains.map(({ name, ports }) => [name, ports.map(({ id }) => localName(id))]));

describe('KnowledgeBase', () => {
  it('reads every field of a short advertisement', async () => {
    const description = await json({
      id: `${A}east`,
      type: 'Domain',
      urn: 'urn:x:east',
      translates: true,
      multipoint: true,
      acceptsLabels: false,
      tags: ['100-199', 300],
      sharedTags: 1750,
      latitude: 1.5,
      longitude: -2,
      pools: [
        { resourceType: 'VM', units: 4, unit: 'XOSmall' },
        { resourceType: 'Storage', units: 2, disk: 50 },
      ],
      ports: [
        { id: `${A}p`, linkTo: `${B}p`, bandwidth: '10G', tags: '5-6', bindsWire: true, urn: 'urn:x:p' },
        { id: `${A}s`, fixedTag: 1009 },
      ],
    });
    const [vm, lun] = [`${A}east/VM`, `${A}east/LUN`];
    expect(knowledgeOf([['east', description]]).domains).toStrictEqual([
      {
        id: `${A}east`,
        name: 'east',
        aliases: ['urn:x:east'],
        translates: true,
        producesLabels: true,
        acceptsLabels: false,
        multipoint: true,
        pools: [
          {
            id: lun,
            kind: 'volume',
            types: [iri('storage:LUN'), iri('layer:Label')],
            capacity: { units: 2, disk: 50 },
          },
          {
            id: vm,
            kind: 'vm',
            types: [iri('compute:VM'), iri('compute:ComputeElement')],
            capacity: { cores: 4, memory: 4000, disk: 40 },
            unit: { cores: 1, memory: 1000, disk: 10 },
          },
        ],
        localTags: [100, 199, 300, 300],
        sharedTags: [1750, 1750],
        ports: [
          {
            id: `${A}p`,
            aliases: ['urn:x:p'],
            linkTo: [`${B}p`],
            bandwidth: 1e10,
            tags: [5, 6],
            bindsWire: true,
            openflow: false,
            pools: [vm],
          },
          { id: `${A}s`, aliases: [], linkTo: [], bindsWire: false, fixedTag: 1009, openflow: false, pools: [lun] },
        ],
        location: { latitude: 1.5, longitude: -2 },
      },
    ]);
  });

  it('finds nothing wrong with the sample federation, short or long', async () => {
    const short = await folder(projectFile('fixtures/federation'));
    const knowledge = knowledgeOf(short);
    expect([knowledge.domains.length, knowledge.check()]).toEqual([short.length, []]);
    const long = short.map(([name, { graph }]) => [name, { name, graph: expandShortForms(graph) }]);
    expect(knowledgeOf(long).domains).toEqual(knowledge.domains);
  });

  it('leaves other domains as they are when one is replaced or withdrawn', async () => {
    const knowledge = await load({ east: EAST, west: WEST });
    const [, west] = knowledge.domains;
    expect(knowledge.publish('east', await turtle(EAST.replace('10-19', '7'))).domains).toEqual([`${A}east`]);
    expect(knowledge.domains[0].ports[0].tags).toEqual([7, 7]);
    expect(knowledge.domains[1]).toBe(west);
    knowledge.withdraw('east');
    expect([knowledge.names, knowledge.domains, knowledge.description('east')]).toEqual([['west'], [west], undefined]);
  });

  it.each([
    [EAST, 'duplicate-domain east'],
    ['b:x a sv:Domain ; topology:hasInterface a:p .', 'duplicate-port p'],
    ['a:p layer:bandwidth 1, 2 .', 'conflicting-values p'],
    [':r a request:Reservation .', 'not-an-advertisement r'],
    [':d a sv:Domain ; sv:tags "9-1" .', 'unreadable-value d'],
    [':d a sv:Domain ; sv:translates "perhaps" .', 'unreadable-value d'],
    [':d a sv:Domain . :x sv:translates true .', 'misplaced-constraint x'],
    [':d a sv:Domain ; sv:translate true .', 'unknown-term d'],
    [':d a sv:Domain ; sv:pool :p . :p domain:hasResourceType compute:VM ; collections:size -1 .', 'out-of-range p'],
    [
      ':d a sv:Domain ; sv:pool :p . :p domain:hasResourceType compute:VM ; compute:hasUnitServer :u .',
      'unknown-size p',
    ],
    [
      ':d a sv:Domain ; sv:pool :p . :p domain:hasResourceType domain:VLAN ; collections:element :e . :e layer:lowerBound [ layer:label_ID 9 ] ; layer:upperBound [ layer:label_ID 1 ] .',
      'unreadable-range e',
    ],
  ])('refuses %s, and changes nothing', async (text, fault) => {
    const knowledge = await load({ east: EAST });
    const { domains } = knowledge;
    const publication = knowledge.publish('new', await turtle(text));
    expect(brief(publication.reasons)).toEqual([fault]);
    expect(() => publication.commit()).toThrow(/invalid/);
    expect(knowledge.domains).toBe(domains);
    expect(knowledge.names).toEqual(['east']);
  });

  it.each([
    [WEST, []],
    [WEST.replace('topology:linkTo a:p ;', ''), ['one-sided-link p']],
    [WEST.replaceAll('b:p', 'b:q'), ['dangling-link p', 'one-sided-link q']],
    [WEST.replace('15-29', '20'), ['no-common-tag p', 'no-common-tag p']],
    [`${WEST.replace('15-29', '20')} b:west sv:translates true .`, []],
    [
      `${WEST} b:west sv:pool :t . :t domain:hasResourceType domain:VLAN ; collections:size 3 ; sv:tags "1-2" .`,
      ['pool-size t'],
    ],
    [`${WEST} b:west sv:pool :t . :t collections:size 3 .`, ['pool-without-type t']],
    [`${WEST} b:west sv:pool :t . :t domain:hasResourceType :vm ; collections:size 3 .`, ['pool-without-type t']],
    [`${WEST} b:west sv:pool :t . :t domain:hasResourceType compute:FourtyGBareMetalCE ; collections:size 3 .`, []],
    [`${WEST} :t domain:hasResourceType compute:VM ; collections:size 3 .`, ['pool-not-offered t']],
    [`${WEST} b:p ethernet:availableVLANSet :lost .`, ['undescribed-pool p']],
    [`${WEST} b:p layer:bandwith 3 .`, ['ignored-property p']],
  ])('checks %s', async (west, warnings) => {
    expect(brief((await load({ east: EAST, west })).check())).toEqual(warnings);
  });

  it('finds a wire between ports that name each other by URN', async () => {
    const urn = (side) => `urn:publicid:IDN+example.net+interface+${side}`;
    const byUrn = (text, near, far) =>
      text.replace(`linkTo ${far}:p`, `linkTo <${urn(far)}> ; topology:hasURN "${urn(near)}"`);
    expect((await load({ east: byUrn(EAST, 'a', 'b'), west: byUrn(WEST, 'b', 'a') })).check()).toEqual([]);
  });

  it('takes no effect until committed, and only on the state that was checked', async () => {
    const knowledge = await load({ east: EAST });
    const publication = knowledge.prepare(await documentsOf({ west: WEST }));
    expect([publication.warnings(), publication.extracted.length, knowledge.domains.length]).toEqual([[], 1, 1]);
    knowledge.withdraw('east');
    expect(() => publication.commit()).toThrow(/has changed/);
  });

  it("takes a domain's facts from its own documents only", async () => {
    const gossip = `${EAST} b:p a topology:Interface ; topology:linkTo a:p ; layer:bandwidth 1 ; topology:hasURN "urn:x:wrong" ; topology:interfaceOf b:switch .`;
    expect((await load({ east: gossip, west: WEST })).domains).toEqual(
      (await load({ east: EAST, west: WEST })).domains,
    );
  });

  it("keeps one document's word on a bundled term from the others", async () => {
    const site = `${WEST} b:west sv:pool b:vms . b:vms domain:hasResourceType compute:VM ; collections:size 1 .`;
    const { domains } = await load({ east: `${EAST} compute:VM rdfs:subClassOf compute:BareMetalCE .`, site });
    expect(domains[1].pools[0].kind).toBe('vm');
  });

  it('keeps a document until its domain arrives, and tells whose domain it adds to', async () => {
    const knowledge = await load({
      more: ':q a topology:Interface ; topology:interfaceOf <http://a.example/#east/switch> .',
    });
    expect(brief(knowledge.check())).toEqual(['no-domain q']);
    knowledge.publish('east', await turtle(EAST));
    expect([portsOf(knowledge), knowledge.domainsOf('more')]).toEqual([{ east: ['p', 'q'] }, [`${A}east`]]);
    expect(knowledge.withdraw('more').domains).toEqual([`${A}east`]);
    expect(portsOf(knowledge)).toEqual({ east: ['p'] });
  });

  it('keeps apart the files of different domains that repeat the same axioms', async () => {
    const axioms = `:Jack rdfs:subClassOf topology:Interface .
      :on rdfs:subPropertyOf topology:interfaceOf . :cabledTo rdfs:subPropertyOf topology:linkTo .`;
    const knowledge = await load({
      east: `${axioms} ${EAST}`,
      west: `${axioms} ${WEST}`,
      eastMore: `${axioms} a:q a :Jack ; :on <${A}east/switch> ; :cabledTo b:r .`,
      westMore: `${axioms} b:r a :Jack ; :on <${B}west/switch> ; :cabledTo a:q .`,
    });
    expect(portsOf(knowledge)).toEqual({ east: ['p', 'q'], west: ['p', 'r'] });
    expect(knowledge.documentsOf(`${A}east`)).toEqual(['east', 'eastMore']);
  });

  it('shares the ports of one document among its domains', async () => {
    const knowledge = await load({
      both: `${EAST} ${WEST} a:unowned a topology:Interface ; topology:linkTo b:x . :lost a topology:Interface ; topology:linkTo b:y .`,
    });
    expect(portsOf(knowledge)).toEqual({ east: ['p', 'unowned'], west: ['p'] });
    expect(brief(knowledge.check())).toContain('unowned-port lost');
  });

  it('subtracts used labels, and takes an empty set as no tag', async () => {
    const { domains } = await load({
      d: `:d a sv:Domain ; topology:hasInterface :p, :q . :p sv:tags "" ; layer:bandwidth 0 .
          :q ethernet:availableVLANSet :s . :s a layer:LabelSet ; sv:tags "1-5" ; layer:usedLabels "2,3" .`,
    });
    expect(domains[0].ports).toMatchObject([{ tags: [], bandwidth: 0 }, { tags: [1, 1, 4, 5] }]);
  });

  it('ends the same after any history as if the last documents had come together', async () => {
    const documents = await documentsOf({
      east: `${EAST} a:east sv:pool a:gpus . a:gpus domain:hasResourceType :Gpu ; collections:size 2 .`,
      west: `${WEST} a:p topology:hasURN "urn:x:hearsay" .`,
      terms: ':Gpu rdfs:subClassOf compute:BareMetalCE .',
      device: 'a:east collections:element :box . :box a topology:Device .',
      port: ':q a topology:Interface ; topology:interfaceOf :box ; ethernet:availableVLANSet :set .',
      tags: ':set a layer:LabelSet ; sv:tags "40" .',
      rates: 'a:p layer:bandwidth 5 . b:p layer:bandwidth 6 .',
    });
    const [east, west] = knowledgeOf(documents).domains;
    expect([east.pools[0].kind, east.ports, west.ports]).toMatchObject([
      'bare-metal',
      [{ bandwidth: 5, aliases: [] }, { tags: [40, 40] }],
      [{ bandwidth: 6 }],
    ]);
    const steps = fc.array(fc.tuple(fc.constantFrom(...documents), fc.nat(3)), { minLength: 5, maxLength: 16 });
    const property = fc.property(steps, (history) => {
      const knowledge = new KnowledgeBase();
      for (const [[name, description], stays] of history)
        knowledge.prepare([[name, stays ? description : undefined]]).commit();
      expect(knowledge.domains).toEqual(
        knowledgeOf(documents.filter(([name]) => knowledge.names.includes(name))).domains,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('infer', () => {
  it('adds superclasses, superproperties and inverses, and nothing symmetric or transitive', async () => {
    const { graph } = await turtle(
      ':d topology:hasInputInterface :i . :i topology:linkTo :j ; a exogeni:ExoGENICluster .',
    );
    const added = infer(graph).map(({ subject, predicate, object }) =>
      [subject, predicate, object].map(({ id }) => localName(id)).join(' '),
    );
    expect(added.sort()).toEqual([
      'd hasInputInterface i',
      'd hasInterface i',
      'i connectedTo j',
      'i interfaceOf d',
      'i linkTo j',
      'i type ComputeElement',
      'i type ExoGENICluster',
      'i type ServerCloud',
    ]);
  });

  it('does not let a document redefine a bundled term', async () => {
    const { graph } = await turtle(
      'layer:switchingCapability rdfs:subPropertyOf layer:swappingCapability . :m layer:switchingCapability :e .',
    );
    expect(infer(graph).filter(({ subject }) => subject.id === `${EX}m`)).toHaveLength(1);
  });
});
