import { describe, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { loginOf } from '../../../model/login.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { fixture, planOf, site, stepOf } from '../../embedder/applications/support.js';
import { describeText, domainsOf } from '../../support/descriptions.js';

const [EXPERIMENT, DIRECTORY] = [fixture('experiment.xml'), fixture('directory.xml')];
const BENCH = '<resource type="ssh" group="bench"/>';

const poolOf = async (text = DIRECTORY) => new Substrate(domainsOf([await describeText(text)]));
const requestOf = async (text) => readRequest(await describeText(text)).request;
const withHosts = (count, resources = BENCH) =>
  EXPERIMENT.replace('>3<', `>${count}<`).replace(' max="3"', '').replace(BENCH, resources);
const hostsOf = async (text) =>
  embed(await poolOf(), await requestOf(text))
    .nodes?.map(({ domain }) => loginOf(domain).host[0])
    .sort()
    .join('');

describe("Gush's resource directory", () => {
  it('may repeat a manager, and a host in several groups', async () => {
    const manager = (hostname, group) =>
      `<resource_manager type="ssh"><node hostname="${hostname}" user="lab" group="${group}"/></resource_manager>`;
    const { domains } = await poolOf(
      `<gush>${manager('a.example:15400', 'x') + manager('A.example:15400', 'y') + manager('[::1]:15400', 'x')}</gush>`,
    );
    expect(domains.map(({ id }) => loginOf(id))).toEqual([
      { user: 'lab', host: '::1' },
      { user: 'lab', host: 'a.example' },
    ]);
    expect(domains[1].pools[0].types).toEqual(
      expect.arrayContaining(['urn:selvedge:hosts#ssh/x', 'urn:selvedge:hosts#ssh/y']),
    );
  });

  it('warns of a manager whose hosts would have to be discovered', async () => {
    const text = DIRECTORY.replace(
      '</gush>',
      '<resource_manager type="planetlab"><user>a@b.example</user><port_map slice="s" port="15415"/></resource_manager></gush>',
    );
    const publication = new KnowledgeBase().publish('pool', await describeText(text));
    expect(publication.warnings().map(({ code }) => code)).toEqual(['hosts-not-listed']);
  });

  it('offers its hosts by group, and only to those who ask for such hosts', async () => {
    expect(await hostsOf(withHosts(4))).toBe('abcl');
    expect(await hostsOf(withHosts(5))).toBeUndefined();
    expect(await hostsOf(withHosts(1, BENCH.replace('bench', 'desk')))).toBe('m');
    expect(await hostsOf(withHosts(5, BENCH + BENCH.replace('bench', 'desk')))).toBe('abclm');
    expect(await hostsOf(withHosts(5, '<resource type="ssh"/>'))).toBe('abclm');
    const { plan } = await planOf({ nodes: { resourceType: 'BareMetal' } }, await poolOf());
    expect(plan.reasons[0].code).toBe('resource-not-offered');
  });
});

describe("Gush's specification", () => {
  it('becomes steps: software, then processes by their predecessors, with a barrier between', async () => {
    const plan = embed(await poolOf(), await requestOf(EXPERIMENT));
    expect(stepOf(plan, 'software/tools@probes/1')).toMatchObject({
      after: ['probes/1'],
      package: { file: 'tools.tar', unpack: true },
    });
    expect(stepOf(plan, 'probing/first/prepare@probes/1').after).toContain('software/tools@probes/1');
    expect(stepOf(plan, 'barrier/prepared@probes/1').after).toContain('probing/first/prepare@probes/1');
    expect(stepOf(plan, 'barrier/prepared').after).toEqual([0, 1, 2].map((n) => `barrier/prepared@probes/${n}`));
    expect(stepOf(plan, 'probing/second/measure@probes/2')).toMatchObject({
      after: expect.arrayContaining(['barrier/prepared']),
      process: { command: ['./measure', '--title', `it's "round 1"; $HOME`] },
    });
  });

  it("lets a block wait at another component's barrier", async () => {
    const text = EXPERIMENT.replace(
      '<experiment ',
      `<component name="sink"><rspec><num_hosts>1</num_hosts></rspec><resources>${BENCH}</resources></component><experiment `,
    ).replace(
      '</execution>',
      '<component_block name="b"><component name="sink"/><process_block name="p"><predecessor>prepared</predecessor><process name="sum"><path>wc</path></process></process_block></component_block></execution>',
    );
    expect(stepOf(embed(await poolOf(), await requestOf(text)), 'b/p/sum@sink/0').after).toEqual([
      'barrier/prepared',
      'sink/0',
    ]);
  });

  it('leases new VMs for an orca block', async () => {
    const orca =
      '<orca><num_hosts>4</num_hosts><type>1</type><memory>784</memory><bandwidth>300</bandwidth><cpu>150</cpu><lease_length>12000</lease_length><server>http://orca.example</server></orca>';
    const request = await requestOf(EXPERIMENT.replace('</rspec>', `${orca}</rspec>`).replace('bench', 'orca'));
    expect(request.term).toEqual({ duration: 12_000_000 });
    expect(embed(site(), request).nodes).toMatchObject(Array(4).fill({ kind: 'vm', charge: { cores: 2 } }));
    expect(request.nodes[0].size).toEqual({ cores: 2, memory: 784 });
    expect(embed(site(), request).warnings.map(({ needed }) => needed)).toEqual(['bandwidth', 'type']);
  });

  it.each([
    [EXPERIMENT.replace('>3<', '>three<'), /:10: num_hosts must be a whole number/],
    [EXPERIMENT.replace('<software name="tools"/>', '<software name="tool"/>'), /:11: no software is named "tool"/],
    [EXPERIMENT.replace('predecessor name="first"', 'predecessor name="zero"'), /:24: no block is named "zero"/],
    [
      EXPERIMENT.replace('</component_block>', '<workflow_block name="w"/></component_block>'),
      /<workflow_block> is not understood/,
    ],
    [EXPERIMENT.replace('name="second"', 'name="first"'), /a second <process_block> is named "first"/],
    [EXPERIMENT.replace('type="tar"', 'type="rpm"'), /tar or none, not "rpm"/],
    [DIRECTORY.replace('alder.example', '-v'), /:4: "lab@-v:15400" is not a login/],
    [DIRECTORY.replace('"lab"', '"a b"'), /is not a login/],
    ['<gush></gush>', /neither/],
  ])('says where it cannot be read (case %#)', async (text, message) => {
    await expect(describeText(text)).rejects.toThrow(message);
  });
});
