import { describe, expect, it, onTestFinished } from 'vitest';
import { algebra, LOCAL_OPERATOR, readDescription, Service, writeRdf } from '../../api/index.ts';
import { localName } from '../../model/names.ts';
import { PREFIXES } from '../../ontology/terms.ts';
import { codesOf, request, turtle } from '../api/support/documents.js';
import { folderOf } from '../support/folders.js';
import { projectFile } from '../support/requirements.js';

const SAMPLE = projectFile('fixtures/federation');
const EX = 'https://policy.example/terms#';
const at = (name) => `<https://${name}.example/network#${name}>`;
const own = (text) =>
  turtle(`@prefix ex: <${EX}> . @prefix rdfs: <${PREFIXES.rdfs}> . @prefix owl: <${PREFIXES.owl}> . ${text}`);
const rule = (text) => `PREFIX ex: <${EX}> ${text}`;
const sourceOf = (content) => ({ name: 'document', content });

async function open({ ads, rules, sample = true }) {
  const folders = [...(sample ? [SAMPLE] : []), ...(ads ? [folderOf(ads)] : [])];
  const service = await Service.open({ ads: folders, rules: rules && folderOf(rules) });
  onTestFinished(() => service.close());
  return service;
}

async function column(service, query) {
  const { text } = await service.query(LOCAL_OPERATOR, rule(query), { format: 'csv' });
  return text.trim().split('\r\n').slice(1).sort();
}

const embed = (service, fields) => service.embed(sourceOf(request(fields)));
const pair = (link, right = 'summit') => ({
  nodes: [
    { id: '#a', domain: 'harbor' },
    { id: '#b', domain: right },
  ],
  links: { id: '#l', connects: ['#a', '#b'], ...link },
});
const sitesOf = ({ nodes }) => nodes.map(({ domain }) => localName(domain)).sort();
const routeOf = ({ links }) => links[0].paths[0].map(({ domain }) => localName(domain));

describe('one knowledge base', () => {
  it('gives a short form in a continuing document its effect, for the embedder and for SPARQL alike', async () => {
    const more = `${at('coastal')} sv:translates true ; sv:tags "7-9" ; topology:hasInterface <x:new> . <x:new> sv:tags "5" .`;
    const service = await open({ ads: { 'add-on.ttl': own(more) } });
    const coastal = service.federation.substrate.findDomain('coastal');
    expect([coastal.translates, coastal.localTags.length > 0, coastal.ports.length]).toEqual([true, true, 3]);
    expect(await column(service, `SELECT ?t { ${at('coastal')} sv:translates ?t }`)).toEqual(['true']);
    const matrix = 'collections:element/collections:element/topology:hasSwitchMatrix';
    expect(await column(service, `SELECT ?c { ${at('coastal')} ${matrix}/layer:swappingCapability ?c }`)).toHaveLength(
      1,
    );
  });

  it('reads a file that speaks of many domains with each for its own part', async () => {
    const ads = {
      'flags.ttl': own(`${at('coastal')} sv:translates true ; topology:hasInterface <x:new> . <x:new> sv:tags "5" .
        ${at('plains')} sv:multipoint true ; ex:peersWith ${at('coastal')} . ${at('plain')} sv:multipoint true .`),
      'labels.ttl': own(
        `ex:Fund ex:pays ${at('harbor')}, ${at('coastal')} . ex:pays rdfs:range ex:Paid . ${at('hub')} a ex:Paid .`,
      ),
    };
    const { federation, advertisements } = await open({ ads });
    const named = (test) => federation.substrate.domains.filter(test).map(({ name }) => name);
    expect(named(({ ports }) => ports.some(({ id }) => id === 'x:new'))).toEqual(['coastal']);
    expect(named(({ multipoint }) => multipoint)).toContain('plains');
    expect(named(({ classes }) => classes?.[`${EX}Paid`]?.length)).toEqual(['coastal', 'harbor', 'hub']);
    expect(federation.knowledge.check(['flags.ttl'])).toMatchObject([
      { code: 'no-domain', element: at('plain').slice(1, -1) },
    ]);
    await advertisements.withdraw(LOCAL_OPERATOR, 'labels.ttl');
    expect(named(({ classes }) => classes)).toEqual([]);
  });

  it('charges a core for a machine of no size, where a pool counts nothing else', async () => {
    const ads = {
      's.ttl': own('ex:s a sv:Domain ; sv:pool [ domain:hasResourceType compute:VM ; compute:numCPUCores 2 ] .'),
    };
    const service = await open({ ads, sample: false });
    const outcomeFor = async (count) => (await embed(service, { nodes: { id: '#g', count } })).outcome;
    expect([await outcomeFor(2), await outcomeFor(3)]).toEqual(['embedded', 'infeasible']);
  });

  it('refuses a continuation that contradicts its document', async () => {
    const service = await open({});
    const { outcome } = await service.validate(sourceOf(own(`${at('exchange')} sv:translates false .`)));
    expect(outcome).toBe('invalid');
  });

  it("lets a request, and a modify, ask for a provider's class and size without their axioms", async () => {
    const site = own(`ex:GpuServer rdfs:subClassOf compute:BareMetalCE .
      ex:Huge compute:numCPUCores 6 ; compute:memoryCapacity 1000 .
      ex:s a sv:Domain ; sv:tags "100-199" ; sv:pool ex:gpu, ex:plain, ex:vms .
      ex:gpu domain:hasResourceType ex:GpuServer ; collections:size 2 ; compute:numCPUCores 8 .
      ex:plain domain:hasResourceType compute:BareMetalCE ; collections:size 4 ; compute:numCPUCores 32 .
      ex:vms domain:hasResourceType compute:VM ; collections:size 40 ; compute:hasUnitServer exogeni:ExoGENIUnitServer .`);
    const service = await open({ ads: { 'site.ttl': site }, sample: false });
    const asking = (id) => ({ id, resourceType: `${EX}GpuServer` });
    const slice = await service.slices.book(
      LOCAL_OPERATOR,
      sourceOf(request({ nodes: [asking('#a'), { id: '#b', size: `${EX}Huge` }] })),
    );
    expect(slice.plan.nodes.map(({ pool, charge }) => [localName(pool), charge.cores])).toEqual([
      ['gpu', undefined],
      ['vms', 6],
    ]);
    const change = request({ type: 'Modify', nodes: { id: '#c', resourceType: 'GpuServer' } });
    const { plan } = await service.slices.modify(LOCAL_OPERATOR, slice.id, sourceOf(change));
    expect(plan.nodes.map(({ pool }) => localName(pool))).toEqual(['gpu', 'vms', 'gpu']);
  });

  it("follows domains, ranges and transitive properties in a user's own terms, across files", async () => {
    const ads = {
      'terms.ttl': own(
        'ex:in a owl:TransitiveProperty . ex:owner rdfs:domain ex:Owned . ex:funds rdfs:range ex:Funded .',
      ),
      'places.ttl': own('ex:Boston ex:in ex:NewEngland . ex:NewEngland ex:in ex:East .'),
      'labels.ttl': own(`${at('harbor')} ex:in ex:Boston . ${at('delta')} ex:owner "us" ; ex:funds ${at('delta')} .`),
    };
    const service = await open({ ads });
    expect(await column(service, 'SELECT ?n { ?d ex:in ex:East ; sv:name ?n }')).toEqual(['harbor']);
    for (const domain of [`${EX}Owned`, 'Funded'])
      expect(sitesOf(await embed(service, { domain, nodes: { id: '#a' } }))).toEqual(['delta']);
  });
});

describe('a file in terms of your own', () => {
  const warningsOn = async (text) =>
    (await open({ ads: { 'own.ttl': own(text) } })).federation.knowledge.check(['own.ttl']);

  it('is followed whichever way round an axiom in another file is written', async () => {
    const ads = {
      'terms.ttl': own('ex:A owl:equivalentClass ex:B .'),
      'inverse.ttl': own('ex:p owl:inverseOf ex:q ; rdfs:domain ex:C .'),
      'labels.ttl': own(`${at('delta')} a ex:B . ex:x ex:q ${at('mesa')} .`),
    };
    const service = await open({ ads });
    expect(sitesOf(await embed(service, { nodes: { id: '#a', domain: 'A' } }))).toEqual(['delta']);
    expect(sitesOf(await embed(service, { nodes: { id: '#a', domain: 'C' } }))).toEqual(['mesa']);
  });

  it('may declare a class that has no member yet', async () => {
    const service = await open({ ads: { 'terms.ttl': own('ex:Banned a rdfs:Class .') } });
    expect(service.federation.knowledge.check(['terms.ttl'])).toEqual([]);
    expect((await embed(service, { ...pair({}), avoid: 'Banned' })).outcome).toBe('embedded');
    expect(codesOf(await embed(service, { nodes: { id: '#a', domain: 'Banned' } }))).toEqual(['constraint-unmet']);
  });

  it('stays in force through a restart while the domain that it speaks of is away', async () => {
    const [data, errors] = [folderOf({}), []];
    const publish = (service, name, text) => service.advertisements.publish(LOCAL_OPERATOR, name, sourceOf(own(text)));
    const first = await Service.open({ data });
    await publish(first, 'x', 'ex:x a sv:Domain .');
    await publish(first, 'labels', 'ex:x a ex:Green .');
    await first.advertisements.withdraw(LOCAL_OPERATOR, 'x');
    await first.close();
    const second = await Service.open({ data, onError: (error) => errors.push(error) });
    onTestFinished(() => second.close());
    await publish(second, 'x', 'ex:x a sv:Domain .');
    expect([errors, second.federation.substrate.domains[0].classes]).toEqual([[], { [`${EX}Green`]: [`${EX}x`] }]);
  });

  it('may share a short name with another, which a request must then give in full', async () => {
    const service = await open({ ads: { 'terms.ttl': own('ex:Banned a owl:Class . <x:y#Banned> a owl:Class .') } });
    expect(codesOf(await embed(service, { nodes: { id: '#a', avoid: 'Banned' } }))).toEqual(['ambiguous-name']);
  });

  it('may put a switch in a class', async () => {
    const lakes = 'https://lakes.example/network#';
    const service = await open({ ads: { 'old.ttl': own(`<${lakes}north> a ex:Old .`) } });
    const switchesWith = async (wish) => {
      const connects = [{ port: `${lakes}telescope` }, '#a'];
      const { links } = await embed(service, { nodes: { id: '#a', domain: 'mesa' }, links: { connects, ...wish } });
      return links[0].paths[0].flatMap(({ inside = [] }) => inside.map(({ device }) => localName(device))).sort();
    };
    expect(await switchesWith({ via: 'Old' })).toEqual(['east', 'north', 'west']);
    expect(await switchesWith({ avoid: 'Old' })).toEqual(['east', 'west']);
  });

  it('may give a domain its place', async () => {
    const ads = {
      'd.ttl': own('ex:d a sv:Domain .'),
      'place.ttl': own(`ex:d <${PREFIXES.geo}lat> 1 ; <${PREFIXES.geo}long> 2 .`),
    };
    const { federation } = await open({ ads, sample: false });
    expect(federation.substrate.domains[0].location).toEqual({ latitude: 1, longitude: 2 });
  });

  it('is warned of a mistyped member, and of a definition that is not followed', async () => {
    const slip = `${at('hub')} a ex:C . <https://delta.example/network#detla> a ex:C . ex:Paris a ex:City .`;
    expect(await warningsOn(slip)).toMatchObject([{ message: expect.stringMatching(/detla.*Did you mean delta/) }]);
    expect(await warningsOn(`${at('hub')} a ex:C . ex:D owl:unionOf (ex:C ex:E) .`)).toMatchObject([
      { code: 'ignored-property', element: `${EX}D` },
    ]);
  });

  it('does not offer a class that only an OWL expression defines, as if it were empty', async () => {
    const terms = `${at('coastal')} a ex:A . ex:Either a owl:Class ; owl:unionOf (ex:A ex:B) . ex:Empty a owl:Class .`;
    const service = await open({ ads: { 'terms.ttl': own(terms) } });
    expect(codesOf(await embed(service, pair({ avoid: 'Either' })))).toEqual(['unknown-domain']);
    expect(await embed(service, pair({ avoid: 'Empty' }))).toMatchObject({ outcome: 'embedded' });
  });

  it("is warned that it cannot classify another's domain beside its own", async () => {
    expect(await warningsOn(`ex:d a sv:Domain, ex:C . ${at('hub')} a ex:C .`)).toMatchObject([
      { code: 'ignored-property', element: at('hub').slice(1, -1) },
    ]);
  });

  it('keeps its classes through the algebra, which also plans by them', async () => {
    const read = (text) => readDescription(sourceOf(text));
    const site = (name) =>
      `ex:${name} a sv:Domain ; sv:pool [ domain:hasResourceType compute:VM ; compute:numCPUCores 8 ] .`;
    const ads = await Promise.all(
      [`${site('a')} ex:Huge compute:numCPUCores 5 .`, site('b'), 'ex:b a ex:Ours .'].map((text) => read(own(text))),
    );
    const part = await read(request({ nodes: { id: '#n', domain: 'Ours', size: `${EX}Huge` } }));
    const left = await read(await writeRdf(algebra.subtract(ads, part).graph, 'turtle'));
    expect(algebra.fits([left], await read(request({ nodes: { id: '#n', cores: 5 } }))).outcome).toBe('fits');
    expect(codesOf(algebra.fits([left], part))).toEqual(['insufficient-capacity']);
  });
});

describe('classes in a request', () => {
  // The names of the files are against the order in which the rules must run.
  const rules = {
    'a.rq': rule('CONSTRUCT { ?d a ex:West } { ?d a sv:Domain FILTER NOT EXISTS { ?d a ex:East } }'),
    'b.rq': rule(
      'CONSTRUCT { ?d a ex:Coast . ex:Coast rdfs:subClassOf ex:East } { ?d geo:long ?long ; a sv:Domain FILTER (?long > -91) }',
    ),
    'c.rq': rule('CONSTRUCT { ?d a ex:Slow } { ?d sv:name ?name FILTER (?name IN ("backbone", "hub")) }'),
    'd.rq': rule('CONSTRUCT { ?d a ex:Lunar } { ?d sv:name "moon" }'),
  };

  it('place nodes on members, and keep them off those that they avoid', async () => {
    const service = await open({ rules });
    const apart = (fields) =>
      embed(service, {
        nodes: [{ id: '#a' }, { id: '#b' }],
        sets: { type: 'Apart', elements: ['#a', '#b'] },
        ...fields,
      });
    expect(sitesOf(await apart({ domain: `${EX}East` }))).toEqual(['delta', 'harbor']);
    expect(sitesOf(await apart({ avoid: 'east' }))).toEqual(['prairie', 'summit']);
    expect(codesOf(await apart({ domain: 'Lunar' }))).toEqual(['constraint-unmet', 'constraint-unmet']);
    expect((await apart({ avoid: 'Lunar' })).outcome).toBe('embedded');
    expect((await apart({ domain: 'Easr' })).reasons[0].message).toContain(`<${EX}East>`);
    expect(
      await column(service, 'SELECT ?n { GRAPH graph:derived { ?d a ex:West } ?d sv:pool [] ; sv:name ?n }'),
    ).toEqual(expect.arrayContaining(['prairie', 'summit']));
  });

  it('route through some member, or through none, and are booked and renewed so', async () => {
    const service = await open({ rules });
    const isSlow = (name) => ['backbone', 'hub'].includes(name);
    expect(routeOf(await embed(service, pair({}))).some(isSlow)).toBe(false);
    const slice = await service.slices.book(LOCAL_OPERATOR, sourceOf(request(pair({ via: 'Slow' }))));
    expect(routeOf(slice.plan).some(isSlow)).toBe(true);
    expect((await embed(service, pair({ via: 'Lunar' }))).outcome).toBe('infeasible');
    expect((await embed(service, pair({ via: 'backbone', avoid: 'Slow' }))).outcome).toBe('infeasible');
    expect(routeOf(await embed(service, { ...pair({}, 'delta'), avoid: 'West' }))).toContain('exchange');
    expect((await embed(service, { ...pair({}), avoid: 'West' })).outcome).toBe('infeasible');
  });

  it("follow from a rule's axiom and an advertisement's statement together", async () => {
    const service = await open({
      ads: { 'owners.ttl': own(`${at('delta')} a ex:Gold . ${at('mesa')} ex:owner "us" .`) },
      rules: { 'r.rq': rule('CONSTRUCT { ex:Gold rdfs:subClassOf ex:Good . ex:owner rdfs:domain ex:Good } {}') },
    });
    expect(await column(service, 'SELECT ?n { GRAPH graph:federation { [] a ex:Good ; sv:name ?n } }')).toEqual([
      'delta',
      'mesa',
    ]);
  });

  it('leave a running machine where it is when they change, and report its slice', async () => {
    const { advertisements, slices } = await open({});
    const classify = (text) => advertisements.publish(LOCAL_OPERATOR, 'classes', sourceOf(own(text)));
    const modify = (fields) => slices.modify(LOCAL_OPERATOR, id, sourceOf(request({ type: 'Modify', ...fields })));
    await classify(`${at('summit')} a ex:Good . ${at('hub')} a ex:Bad .`);
    const nodes = [
      { id: '#a', domain: 'harbor' },
      { id: '#b', domain: 'Good' },
    ];
    const { id } = await slices.book(LOCAL_OPERATOR, sourceOf(request({ ...pair({ avoid: 'Bad' }), nodes })));

    const { affected } = await classify(`${at('prairie')} a ex:Good . ${at('coastal')} a ex:Bad .`);
    expect(affected[0].reasons.map(({ code, element }) => `${code} ${localName(element)}`)).toEqual([
      'out-of-class b',
      'out-of-class l',
    ]);
    const grown = await modify({ nodes: { id: '#c', domain: 'Good' } });
    expect([sitesOf(grown.plan), codesOf(grown)]).toEqual([['harbor', 'prairie', 'summit'], ['out-of-class']]);
    expect(routeOf(grown.plan)).not.toContain('coastal');
    const replaced = await modify({ remove: '#b', nodes: { id: '#b', domain: `${EX}Good` } });
    expect([sitesOf(replaced.plan), codesOf(replaced)]).toEqual([['harbor', 'prairie', 'prairie'], []]);
  });

  it('build on a rule that looks at any class', async () => {
    const service = await open({
      rules: {
        'a.rq': rule('CONSTRUCT { ?d a ex:Second } { ?d a ex:First }'),
        'b.rq': rule(
          'CONSTRUCT { ?d a ex:First } { ?d a ?any ; sv:name ?n BIND (UCASE(?n) AS ?u) FILTER (?u = "DELTA") }',
        ),
      },
    });
    expect(sitesOf(await embed(service, { nodes: { id: '#a', domain: 'Second' } }))).toEqual(['delta']);
  });

  it('follow a publication', async () => {
    const service = await open({
      rules: { 'r.rq': rule('CONSTRUCT { ?d a ex:Green } { ?d ex:carbon ?c FILTER (?c < 50) }') },
    });
    const green = { domain: 'Green', nodes: { id: '#a' } };
    expect((await embed(service, green)).outcome).toBe('infeasible');
    await service.advertisements.publish(
      LOCAL_OPERATOR,
      'carbon',
      sourceOf(own(`${at('summit')} ex:carbon 9 . ${at('delta')} ex:carbon 90 .`)),
    );
    expect(sitesOf(await embed(service, green))).toEqual(['summit']);
  });

  it("are the operator's to fill, if a rule states them", async () => {
    const { advertisements } = await open({ rules });
    const publish = (text) =>
      advertisements.publish({ name: 'eve', role: 'provider' }, 'eve', sourceOf(own(`ex:eve a sv:Domain . ${text}`)));
    await expect(publish('ex:eve a ex:East .')).rejects.toThrow("only the operator's rules");
    await expect(publish('ex:West rdfs:subClassOf ex:Mine .')).rejects.toThrow("only the operator's rules");
    await expect(publish('ex:eve topology:hasName "West" .')).rejects.toThrow('from a class');
    expect((await publish('ex:eve a ex:Mine .')).created).toBe(true);
  });

  it('choose among hosts', async () => {
    const hosts = ['h1', 'h2', 'h3'].map((id) => ({ id: `${EX}${id}`, cores: 4, memory: 8000, disk: 100 }));
    const site = JSON.stringify({
      '@context': 'urn:selvedge:context',
      id: `${EX}s`,
      type: 'Domain',
      pools: { id: `${EX}p`, resourceType: 'VM', hosts },
    });
    const ads = { 'site.json': site, 'ours.ttl': own('ex:h2 a ex:Ours .') };
    const service = await open({ ads, sample: false });
    const hostsOf = async (wish, count) => {
      const { nodes, outcome } = await embed(service, {
        nodes: { id: '#g', count, cores: 4, memory: 1000, disk: 10, ...wish },
      });
      return nodes?.map(({ host }) => localName(host)).sort() ?? outcome;
    };
    expect(await hostsOf({ host: `${EX}Ours` }, 1)).toEqual(['h2']);
    expect(await hostsOf({ domain: 'Ours' }, 1)).toEqual(['h2']);
    expect(await hostsOf({ host: 'Ours' }, 2)).toBe('infeasible');
    expect(await hostsOf({ avoid: 'Ours' }, 2)).toEqual(['h1', 'h3']);
  });

  it.each([
    ['CONSTRUCT { ?d sv:translates true } { ?d a sv:Domain }', 'sv:translates is none'],
    ['CONSTRUCT { ?d a ex:C } { ?d a sv:Domian }', 'Did you mean sv:Domain?'],
    ['CONSTRUCT { ?d a ex:C } {\n?d sv:pool/sv:freeCores 0 }', 'r.rq:2: a rule cannot use sv:freeCores'],
    ['CONSTRUCT { [] a ex:C } { ?d a sv:Domain }', 'blank nodes'],
    ['CONSTRUCT { ?d ex:n ?m } { ?d ex:n ?n BIND (?n + 1 AS ?m) }', 'reads what it derives'],
    ['CONSTRUCT { ?d a ex:C } { SERVICE sv:paths { ?p sv:from ?d } }', 'SERVICE'],
  ])('come from no rule such as %s', async (text, part) => {
    await expect(open({ rules: { 'r.rq': rule(text) } })).rejects.toThrow(part);
  });
});

describe("an operator's checks", () => {
  const shapes = (text) => ({ 'shapes.ttl': own(`@prefix sh: <http://www.w3.org/ns/shacl#> . ${text}`) });
  const validate = async (rules, content = request(pair({ bandwidth: 1e8 }))) =>
    (await open({ rules })).validate(sourceOf(content));

  it('do arithmetic from left to right', async () => {
    const text = `# code: arithmetic\n# severity: warning\n# message: {?x} {?y} {?z}
      SELECT * { ?element a sv:RequestedLink BIND (10 - 3 - 2 AS ?x) BIND (100 * 50 / 200 AS ?y) BIND (50 / 200 * 100 AS ?z) }`;
    expect((await validate({ 'arithmetic.rq': text })).warnings).toMatchObject([{ message: '5 25 25' }]);
  });

  it('may be SHACL shapes, with the same kind of report', async () => {
    const { outcome, reasons, warnings } = await validate(
      shapes(`ex:SlowLinks sh:targetClass sv:RequestedLink ; sh:property [ sh:path layer:bandwidth ; sh:maxInclusive 50000000 ] .
        ex:named sh:targetClass sv:RequestedLink ; sh:property [ sh:path rdfs:label ; sh:minCount 1 ;
          sh:severity sh:Warning ; sh:message "{$this} has no label." ] .
        ex:NoSummit sh:targetClass sv:RequestedNode ; sh:sparql [ sh:message "{$this} is at {?site}." ;
          sh:select """SELECT $this ?site { $this request:inDomain ?site FILTER (STR(?site) = "summit") }""" ] .`),
    );
    const brief = ({ code, element, message }) => [code, localName(element), message];
    expect([outcome, reasons.map(brief), warnings.map(brief)]).toEqual([
      'invalid',
      [
        ['no-summit', 'b', 'b is at summit.'],
        ['slow-links', 'l', expect.stringMatching(/^l, .*bandwidth.* 100000000: .*50000000/)],
      ],
      [['named', 'l', 'l has no label.']],
    ]);
  });

  it('hold for advertisements too', async () => {
    const rules = shapes('ex:Cheap sh:targetClass sv:Domain ; sh:property [ sh:path ex:price ; sh:maxInclusive 9 ] .');
    expect(codesOf(await validate(rules, own('ex:d a sv:Domain ; ex:price 10 .')))).toEqual(['cheap']);
    expect(codesOf(await validate(rules, own('ex:d a sv:Domain ; ex:price 8 .')))).toEqual([]);
  });

  it('see a domain in the terms that the endpoint shows it in', async () => {
    const rules = {
      ...shapes(
        `ex:North sh:targetClass sv:Domain ; sh:property [ sh:path <${PREFIXES.geo}lat> ; sh:minCount 1 ; sh:minInclusive 40 ] .`,
      ),
      'fast.rq': `# code: slow\n# severity: error\n# for: advertisement\n# message: Slow.
        SELECT ?element { ?d sv:translates true ; sv:hasPort ?element . ?element sv:totalBandwidth ?b FILTER (?b < 1e9) }`,
    };
    const service = await open({ rules, sample: false });
    const codesFor = async (latitude, rate) => {
      const ad = `ex:d a sv:Domain ; sv:translates true ; <${PREFIXES.geo}lat> ${latitude} ; <${PREFIXES.geo}long> 0 ;
        topology:hasInterface ex:p . ex:p layer:bandwidth "${rate}" .`;
      return codesOf(await service.validate(sourceOf(own(ad))));
    };
    expect([await codesFor(50.5, '1G'), await codesFor(5, '1M')]).toEqual([[], ['north', 'slow']]);
  });

  it('bind $this in every group of a query', async () => {
    const select = 'SELECT $this { { FILTER NOT EXISTS { $this layer:bandwidth ?b } } UNION { $this rdfs:label ?l } }';
    const rules = shapes(
      `ex:S sh:targetClass sv:RequestedLink, sv:RequestedNode ; sh:sparql [ sh:select "${select}" ] .`,
    );
    expect((await validate(rules)).reasons.map(({ element }) => localName(element))).toEqual(['a', 'b']);
  });

  it.each([
    ['ex:S sh:targetClass sv:RequestLink ; sh:closed true .', 'Did you mean sv:RequestedLink?'],
    ['ex:S sh:targetNode ex:n ; sh:severity sh:Violaton .', 'Did you mean Violation?'],
    ['ex:S sh:targetNode ex:n ; sh:property [ sh:minCount 1 ] .', 'needs sh:path'],
    ['ex:S sh:targetNode ex:n ; sh:maxLength "none" .', 'whole number'],
    ['ex:S sh:targetNode ex:n ; sh:maxInclusive "1 Gbit/s" .', 'write a number'],
    ['ex:S sh:targetNode ex:n ; sh:pattern "(" .', 'Invalid regular expression'],
    ['ex:S sh:targetNode ex:n ; sh:property [ sh:path sv:neighbour ; sh:minCount 2 ] .', 'one document at a time'],
    ['ex:S sh:targetNode ex:n ; sh:sparql [ sh:select "SELECT ?v { $this ?p ?v }" ] .', 'must select $this'],
    ['ex:S sh:targetClass sv:RequestedLink ; sh:maxcount 1 .', 'Did you mean maxCount?'],
    ['ex:S sh:property [ sh:path ex:p ; sh:minCount 1 ] .', 'no SHACL shape with a target'],
    ['ex:S sh:targetNode ex:n ; sh:sparql [ sh:select "SELECT {" ] .', 'syntax error'],
  ])('are refused at the start if they would check nothing: %s', async (text, part) => {
    await expect(open({ rules: shapes(text) })).rejects.toThrow(part);
  });
});
