import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { readDescription, readManifest } from '../../../api/index.ts';
import { folderOf } from '../../support/folders.js';
import { describeWithShared, projectFile, sharedFile } from '../../support/requirements.js';
import { COMMAND, selvedge } from '../../support/server.js';
import { cluster, codesOf, dumbbell, SELF_LOOP, SITES, site } from '../support/documents.js';
import { running } from '../support/running.js';

const ads = folderOf({ ...SITES, 'README.md': '# Two sites' });
const RULE = `# code: no-links
# severity: error
# message: {?element} is a link.
PREFIX topology: <http://geni-orca.renci.org/owl/topology.owl#>
SELECT ?element { ?element a topology:NetworkConnection }`;
const embed = (input, ...args) => selvedge(['embed', '-', '--ads', ads, ...args], { input });

describe('selvedge embed', () => {
  it('draws the route on one line, then the workflow in stages', async () => {
    const { status, stdout, stderr } = await embed(dumbbell());
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatchInlineSnapshot(`
      "Embedded 2 nodes and 1 link in 2 domains.

      Nodes
        left   vm  at east  1 core, 1000 MB memory, 10 GB disk
        right  vm  at west  1 core, 1000 MB memory, 10 GB disk

      Links
        wire  100 Mbit/s  east ─100─ west

      Workflow, in 2 stages
        1.  east  wire   picks 100 (of 100-102)
        2.  east  left   starts
            west  right  starts
      "
    `);
  });

  it('keeps standard output for the manifest, and is silent there on a refusal', async () => {
    const { status, stdout, stderr } = await embed(dumbbell({ bootScript: '$nobody.IP("x")' }), '--format', 'rdfxml');
    expect(readManifest(await readDescription({ name: 'manifest', content: stdout })).nodes).toHaveLength(2);
    expect([status, stderr]).toEqual([0, expect.stringContaining('$nobody')]);
    const refused = await embed(dumbbell({ bandwidth: 2e9 }), '--format', 'turtle');
    expect(refused).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(/^Infeasible.*→ .*1 Gbit\/s/s) });
  });

  it('exits 1 with a refusal as JSON', async () => {
    const rival = join(folderOf({ 'rival.ttl': site('east', 'west', { servers: 1 }) }), 'rival.ttl');
    for (const [outcome, input, ...args] of [
      ['invalid', SELF_LOOP],
      ['invalid', dumbbell(), '--ads', rival],
      ['undecided', dumbbell(), '--budget', '1'],
    ]) {
      const { status, stdout } = await embed(input, '--format', 'json', ...args);
      expect([status, JSON.parse(stdout).outcome]).toEqual([1, outcome]);
    }
  });

  it('exits 2 with one line on unreadable input or wrong usage', async () => {
    const damaged = folderOf({ 'cut.ttl': SITES['east.ttl'].slice(0, -30) });
    for (const [message, ...args] of [
      [/absent\.ttl: no such file/, 'embed', 'absent.ttl', '--ads', ads],
      [/cut\.ttl:\d+: /, 'embed', '-', '--ads', damaged],
      [/no domain is advertised/, 'embed', '-', '--ads', folderOf()],
      [/required option '--ads/, 'embed', '-'],
      [/Allowed choices are text, json/, 'embed', '-', '--ads', ads, '--format', 'pdf'],
      [/unknown command 'embde'.*Did you mean embed/s, 'embde'],
    ]) {
      const { status, stdout, stderr } = await selvedge(args, { input: dumbbell() });
      expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
      expect(stderr).not.toMatch(/^\s+at /m);
    }
  });

  it('writes all of a large plan to a pipe, and stops quietly if the pipe is closed', async () => {
    expect(JSON.parse((await embed(cluster(2000), '--format', 'json')).stdout).nodes).toHaveLength(2000);
    const child = spawn(process.execPath, [COMMAND, 'embed', '-', '--ads', ads, '--format', 'json']);
    child.stdin.end(cluster(2000));
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
  });

  it('loads none of the libraries of the server', async () => {
    const { stderr } = await selvedge(['embed', '-', '--ads', ads], {
      input: dumbbell(),
      env: { NODE_DEBUG: 'esm,module' },
    });
    const loaded = new Set(stderr.match(/(?<=node_modules\/)[\w-]+/g));
    expect(loaded).toContain('oxigraph');
    expect(['express', 'zod', 'kysely', 'libsql', 'pino', 'piscina'].filter((name) => loaded.has(name))).toEqual([]);
  });
});

describe('selvedge validate and convert', () => {
  const validate = async (args, input) => {
    const { status, stdout } = await selvedge(['validate', ...args, '--format', 'json'], { input });
    return { status, ...JSON.parse(stdout) };
  };

  it('checks bindings only against advertisements', async () => {
    const mistyped = dumbbell({ right: 'wets' });
    expect(await validate(['-'], mistyped)).toMatchObject({ status: 0, outcome: 'valid' });
    const checked = await validate(['-', '--ads', ads], mistyped);
    expect([checked.status, codesOf(checked)]).toEqual([1, ['unknown-domain']]);
  });

  it('checks an advertisement among the others, or a whole folder', async () => {
    expect(await validate([join(ads, 'east.ttl'), '--ads', ads])).toMatchObject({ status: 0, warnings: [] });
    const oneSided = folderOf({ ...SITES, 'west.ttl': site('west', 'north') });
    const { warnings } = await validate([oneSided]);
    expect(warnings.map(({ code }) => code).sort()).toEqual(['dangling-link', 'one-sided-link']);
  });

  it("applies the operator's own rules", async () => {
    const rules = folderOf({ 'no-links.rq': RULE });
    expect(codesOf(await validate(['-', '--rules', rules], dumbbell()))).toEqual(['no-links']);
    const { call } = await running({ rules });
    expect(codesOf((await call('POST', '/v1/embed', dumbbell() + ' '.repeat(100_000))).json)).toEqual(['no-links']);
  });

  it('converts without validating', async () => {
    const { status, stdout } = await selvedge(['convert', '-', '--to', 'rdfxml'], { input: SELF_LOOP });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^<\?xml.*<\/rdf:RDF>\n$/s)]);
  });

  it('converts a folder of advertisements to one RSpec, in which ports keep their names', async () => {
    const { stdout } = await selvedge(['convert', projectFile('fixtures/federation'), '--to', 'rspec']);
    const { call } = await running({ ads: [folderOf({ 'all.xml': stdout })], workers: false });
    const circuit = readFileSync(projectFile('fixtures/requests/circuit.jsonld'), 'utf8');
    expect((await call('POST', '/v1/embed', circuit)).json.outcome).toBe('embedded');
  });
});

describeWithShared('the real federation', () => {
  it('gives the same seven-domain circuit through the command and over HTTP', async () => {
    const [request, ads] = [sharedFile('corpus/exogeni/requests/dumb-bell.rdf'), sharedFile('corpus/exogeni/ads')];
    const { stdout } = await selvedge(['embed', request, '--ads', ads, '--format', 'json']);
    const { call, service } = await running({ ads: [ads] });
    const { json: plan } = await call('POST', '/v1/embed', readFileSync(request));
    expect(JSON.parse(stdout)).toEqual(plan);
    const route = plan.links[0].paths[0].map(({ domain }) => service.federation.nameOf(domain));
    expect(route).toEqual(['rcivmsite', 'rciNet', 'ben', 'nlr', 'ion', 'wvnNet', 'wvnvmsite']);
  });
});
