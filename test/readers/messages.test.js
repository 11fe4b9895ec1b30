import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR, Service } from '../../api/index.ts';
import { nearestPlace } from '../../model/nearest.ts';
import { describeText } from '../support/descriptions.js';
import { projectFile } from '../support/requirements.js';

const service = await Service.open({ ads: [projectFile('fixtures/federation')], workers: false });
afterAll(() => service.close());

describe('a bare ampersand in XML', () => {
  it.each([
    ['<rspec>\n<!-- a & b -->\n<execute command="a && b"/>\n\n</rspec>', 3],
    ['<rspec>\n<a><![CDATA[&]]>&amp;</a>\n\n<a>x?a=1&b=2</a>\n<b>;</b></rspec>', 4],
    [
      '\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n<rdf:Description rdf:about="urn:AT&T"/>\n</rdf:RDF>',
      3,
    ],
  ])('is named, at its line (%#)', async (text, line) => {
    await expect(describeText(text)).rejects.toMatchObject({ problem: 'an & must be written as &amp;', line });
  });

  it('is not blamed for a fault before it', async () => {
    await expect(describeText('<rspec>\n<a></b>\n&</rspec>')).rejects.toMatchObject({ line: 2 });
  });
});

describe('a slip in XML', () => {
  it.each([
    ['<rspec>\n<node>\n<node/>\n</rspec>', 'the <node> of line 2 is not closed before </rspec>', 4],
    [
      '<rspec>\n<a command="sort < in"/></rspec>',
      'a < must be written as &lt;, or else a quote or a > is missing before it',
      2,
    ],
    ['<rspec>\n<a>1 < 2</a></rspec>', 'a < must be written as &lt;', 2],
    ['<rspec>\n<node client_id=“a”/></rspec>', 'the value of an attribute must be in straight quotes', 2],
  ])('says what to mend (%#)', async (text, problem, line) => {
    await expect(describeText(text)).rejects.toMatchObject({ problem, line });
  });
});

it('tells a CloudLab profile from the RSpec that it prints', async () => {
  const content = '"""Two nodes."""\n\nimport geni.portal as portal\n';
  await expect(service.embed({ name: 'profile.py', content })).rejects.toThrow(/geni-lib script.*Run it with Python/);
});

describe('the nearest place', () => {
  const NAMES = [
    ...['ps', 'edge', 'manlan'].map((port) => `urn:ogf:network:lab.example:2020:topology:${port}`),
    ...['uh', 'ufl', 'duke', 'rci'].flatMap((site) => [
      `${site}vmsite`,
      `http://x/${site}vmsite.rdf#${site}vmsite/domain`,
    ]),
    ...['chic-cr5:1/1/2', 'north:storage', 'south:uplink', 'harbor', 'harbor-rack'],
  ];
  const meant = (typed) =>
    nearestPlace(
      typed,
      NAMES.map((name) => [name, name]),
    );

  it.each([
    ['urn:ogf:network:lab.example:2020:topology:egde', 'urn:ogf:network:lab.example:2020:topology:edge'],
    ['urn:ogf:network:lab.exampel:2020:topology:ps', 'urn:ogf:network:lab.example:2020:topology:ps'],
    ['uhvmsit', 'uhvmsite'],
    ['dukvmsite', 'dukevmsite'],
    ['harbr', 'harbor'],
    ['harbor_rack', 'harbor-rack'],
    ['harborrack', 'harbor-rack'],
  ])('to %s is %s', (typed, name) => expect(meant(typed)).toBe(name));

  it.each([
    'urn:ogf:network:lab.example:2020:topology:pt',
    'urn:ogf:network:lab.example:2020:topology:wan',
    'urn:ogf:network:lab.example:2020:topology:ps?mpls=5',
    'urn:ogf:network:lab.example:2021:topology:ps',
    'chic-cr5:1/1/3',
    'chic-cr6:1/1/2',
    'ucdvmsite',
    'umvmsite',
    'http://x/disavmsite.rdf#disavmsite/domain',
    'south:storage',
  ])('to %s is none', (typed) => expect(meant(typed)).toBeUndefined());
});

describe('a fault in short JSON', () => {
  const faultsOf = async (content) =>
    (await service.embed({ name: 'request', content })).reasons.map(({ line, message }) => `${line} ${message}`);

  it("has the line of its value, and its writer's keys and names", async () => {
    const faults = await faultsOf(`{ "@context": "urn:selvedge:context", "image": "SiteDefaultImage",
      "nodes": [{ "id": "#web",
          "cores": "many",
          "size": "XOHuge" },
        { "cores": 1,
          "memory": -4 }],
      "links": [{ "id": "#circuit",
          "bandwidth": "fast",
          "connects": [{ "port": "north:1/1", "tags": "100" },
            { "port": "south:1/1",
              "tags": "9000" }] },
        { "id": "#lan", "connects": [{ "node": "#web",
              "address": "10.0.0.300/24" },
            { "node": "#wbe" }] }],
      "start": "tomorrow",
      "duration": "long" }`);
    expect(faults.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))).toEqual(
      [
        /^3 "cores" of web must/,
        /^4 web names the size XOHuge/,
        /^6 "memory" of nodes\[1\] is -4/,
        /^8 "bandwidth" of circuit must/,
        /^11 "tags" of circuit.connects\[1\] must/,
        /^13 The address of lan.connects\[0\] must/,
        /^14 The link lan connects wbe/,
        /^15 "start" of the request must/,
        /^16 "duration" of the request must/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it("leaves a message's own numbers and words alone", async () => {
    const [fault] = await faultsOf(`{ "@context": "urn:selvedge:context", "links": { "id": "#copy",
      "connects": [{ "port": "harbor-rack:lab", "tags": 7 }, { "port": "summit-observatory" }] } }`);
    expect(fault).toMatch(/^2 copy asks for tag 7 at port lab/);
  });

  it('gives the whole name of a port that is called as a refusal shows it', async () => {
    const [fault] = await faultsOf(`{ "@context": "urn:selvedge:context", "links": { "id": "#copy", "via": "to-delta",
      "connects": [{ "port": "harbor-lab" }, { "port": "summit-observatory" }] } }`);
    expect(fault).toContain('The nearest name is <https://exchange.example/network#to-delta>');
  });

  it('has them too when only the federation shows it', async () => {
    const faults = await faultsOf(`{ "@context": "urn:selvedge:context",
      "links": { "id": "#circuit",
        "connects": [{ "port": "urn:example:port:summit-observatory" },
          { "tags": "100",
            "port": "nowhere" }],
        "via": ["harbor",
          "backbon"] } }`);
    expect(faults).toEqual([
      expect.stringMatching(/^5 circuit.connects\[1\] stitches at <nowhere>[^<]*$/),
      expect.stringMatching(/^7 circuit must pass <backbon>.*nearest name/),
    ]);
  });
});

it("puts a fault in a short advertisement, which has a base, in its writer's keys and at its value", async () => {
  const content = `{ "@context": ["urn:selvedge:context", { "@base": "https://lab.example/site" }],
    "id": "#lab", "type": "Domain",
    "pools": { "id": "#vms", "resourceType": "VM", "hosts": { "id": "#ash",
      "cores": "many" } } }`;
  const { reasons } = await service.validate({ name: 'lab', content });
  expect(reasons).toMatchObject([{ message: '"cores" of ash must be a whole number, not "many".', line: 4 }]);
});

it('names a no-break space in Turtle', async () => {
  const text = '<x:a> <x:b> 1 .\n<x:a>\u00a0<x:b> 2 .';
  await expect(describeText(text)).rejects.toMatchObject({ problem: 'Unexpected "<U+00A0>"', line: 2 });
});

it("gives a plan's warning the line of its element", async () => {
  const content = '<rspec>\n<node client_id="a"/>\n<node client_id="b"><relation/></node></rspec>';
  const { warnings } = await service.embed({ name: 'request', content });
  expect(warnings).toMatchObject([{ code: 'passed-to-handler', line: 3 }]);
});

describe('a fault in a modify request', () => {
  const content = readFileSync(projectFile('fixtures/requests/dumbbell.jsonld'));

  it.each([
    ['"changes": { "subject": "#left",\n"cores": 8 }', '3 "cores" of left cannot change'],
    [
      '"changes": [{ "subject": "#wire", "via": "hub" },\n{ "subject": "#wire", "maxHops": 0 }]',
      '3 "maxHops" of wire is 0',
    ],
    ['"changes": { "subject": "#wire",\n"unset": "bakup" }', '3 A link has no bakup to unset. Did you mean sv:backup?'],
    ['"remove": ["#left",\n"#rihgt"]', '3 The slice has no rihgt.'],
    [
      '"links": { "id": "#l", "connects": ["#left",\n{ "port": "harbor-lab", "tags": "5000" }] }',
      '3 "tags" of l.connects[1]',
    ],
  ])("has the line of its value, and the writer's keys: %#", async (text, expected) => {
    const { id } = await service.slices.book(LOCAL_OPERATOR, { name: 'request', content });
    const modify = { name: 'modify', content: `{ "@context": "urn:selvedge:context", "type": "Modify",\n${text} }` };
    const { reasons } = await service.slices.modify(LOCAL_OPERATOR, id, modify);
    expect(reasons.map(({ line, message }) => `${line} ${message}`)).toEqual([expect.stringContaining(expected)]);
  });
});
