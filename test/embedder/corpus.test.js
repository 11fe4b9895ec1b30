import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { claimsOf } from '../../embedder/claims.ts';
import { embed, QUICK_BUDGET } from '../../embedder/embed.ts';
import { Load } from '../../embedder/load.ts';
import { follow } from '../../embedder/refusal/follow.ts';
import { Substrate } from '../../embedder/substrate.ts';
import { verify } from '../../embedder/verify/verify.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { request as requestOf } from '../support/builders.js';
import { describeFile, describeFolder, domainsOf } from '../support/descriptions.js';
import { checkPlan } from '../support/plan-checker.js';
import { listTags } from '../support/plan-rules/tags.js';
import { describeWithShared, sharedFile } from '../support/requirements.js';

const load = async (folder) => domainsOf(await describeFolder(sharedFile(folder)));
const read = async (file) => readRequest(await describeFile(sharedFile(file)));

describeWithShared('the two-producers example', () => {
  it('gives the route, dependencies and fields of its plan', async () => {
    const domains = await load('examples/two-producers/ads');
    const { request } = await read('examples/two-producers/request.ttl');
    const plan = embed(new Substrate(domains), request);
    expect(plan).toMatchObject(JSON.parse(readFileSync(sharedFile('examples/two-producers/plan.json'), 'utf8')));
    expect(checkPlan(domains, request, plan)).toEqual([]);
  });
});

describeWithShared('the ExoGENI federation', () => {
  const listed = JSON.parse(readFileSync(sharedFile('corpus/exogeni/requests.json'), 'utf8'));
  /** Listed as embedded, as ORCA has it; the test below shows why no plan for it can stitch. */
  const UNSTITCHABLE = 'TS2-14.rdf';
  let domains;
  let substrate;
  const namesOn = (path) => path.map(({ domain }) => substrate.findDomain(domain).name);
  const corpusRequest = async (file) => (await read(`corpus/exogeni/requests/${file}`)).request;

  beforeAll(async () => {
    domains = await load('corpus/exogeni/ads');
    substrate = new Substrate(domains);
  });

  it.each(listed.filter(({ file }) => file !== UNSTITCHABLE))('$file is $expect', async (entry) => {
    const request = await corpusRequest(entry.file);
    const plan = request ? embed(substrate, request, { budget: QUICK_BUDGET }) : { outcome: 'invalid' };
    expect(plan.outcome).toBe(entry.expect);
    if (plan.outcome !== 'embedded') return;
    expect(checkPlan(domains, request, plan)).toEqual([]);
    const volumes = plan.nodes.filter(({ kind }) => kind === 'volume').length;
    expect([plan.nodes.length - volumes, volumes]).toEqual([entry.machines, entry.volumes]);

    // ORCA lists a star by branch, and two sites as a star where it counts pools, so compare a link's whole length.
    const routes = Object.entries(entry.orcaRoutes ?? {});
    for (const { id, paths } of plan.links) {
      const name = id.split('#')[1];
      const orca = routes.filter(([key]) => key === name || key.endsWith(`-${name}`)).map(([, route]) => route);
      const length = orca.flat().filter((domain) => domain !== 'Stitching').length;
      if (orca.length > 0) expect(paths.flat().length).toBeLessThanOrEqual(length);
    }
  });

  it('refuses a stitch tag that cannot leave its rack', async () => {
    const request = await corpusRequest(UNSTITCHABLE);
    const [{ port, tags }] = request.stitchPorts;
    const { domain: rack } = substrate.findPort(port);
    const outward = rack.ports.filter(({ linkTo }) => linkTo.some((id) => /(ion|umassNet)\.rdf/.test(id)));
    expect([rack.translates, outward.length]).toEqual([false, 3]);
    expect(outward.flatMap((exit) => listTags(exit.tags))).not.toContain(tags[0]);
    expect(embed(substrate, request)).toMatchObject({
      outcome: 'infeasible',
      reasons: [{ code: 'no-common-tag', port, retryable: false }],
    });
  });

  it('joins RENCI to WVN through ben, nlr and ion', async () => {
    const plan = embed(substrate, await corpusRequest('dumb-bell.rdf'));
    expect(namesOn(plan.links[0].paths[0]).join(' ')).toBe('rcivmsite rciNet ben nlr ion wvnNet wvnvmsite');
    const producers = plan.workflow.steps.filter(({ produces }) => produces.length > 0);
    expect(namesOn(producers)).toEqual(['rciNet', 'nlr', 'wvnNet']);
  });

  it('books one request after another until the tags run out, and then says "not now"', async () => {
    const request = await corpusRequest('dumb-bell.rdf');
    const small = { ...request, links: request.links.map((link) => ({ ...link, bandwidth: 1e6 })) };
    const booked = new Load();
    const plans = [];
    let result = embed(substrate, small, { booked });
    for (; result.outcome === 'embedded'; result = embed(substrate, small, { booked })) {
      expect(checkPlan(domains, small, result, plans)).toEqual([]);
      expect(verify({ substrate, booked }, small, result)).toEqual([]);
      booked.add(claimsOf(substrate, result));
      plans.push(result);
    }
    expect(plans.length).toBeGreaterThan(6);
    expect(result.reasons).toMatchObject([{ code: 'tags-exhausted', needed: 1, free: 0, retryable: true }]);
    expect(embed(substrate, follow(small, result.reasons[0].suggestion), { booked }).outcome).toBe('embedded');
  });

  it('attaches through the OpenFlow ports when asked, and only then', async () => {
    const request = await corpusRequest('161_interdomain_A1_B1_request.rdf');
    for (const openflow of [false, true]) {
      const plan = embed(substrate, { ...request, openflow });
      expect(checkPlan(domains, { ...request, openflow }, plan)).toEqual([]);
      expect(substrate.findPort(plan.links[0].paths[0][0].out.port).port.openflow).toBe(openflow);
    }
  });

  it.each([
    ['a ring', (n) => (n + 1) % 1000],
    ['a tree', (n) => (n > 0 ? (n - 1) >> 1 : 1)],
  ])('spreads %s of 1,000 nodes over the sites', (_, neighbour) => {
    const names = Array.from({ length: 1000 }, (_, n) => `n${n}`);
    const built = requestOf(
      Object.fromEntries(names.map((name) => [name, {}])),
      names.map((name, n) => [[name, names[neighbour(n)]], { bandwidth: 1e7 }]),
    );
    expect(checkPlan(domains, built, embed(substrate, built))).toEqual([]);
  });

  it('splits a group of 1,000 on one LAN, and joins the parts by a star', () => {
    const built = requestOf({ workers: { count: 1000 } }, [[['workers'], { bandwidth: 1e7 }]]);
    const plan = embed(substrate, built);
    expect(checkPlan(domains, built, plan)).toEqual([]);
    expect(new Set(plan.links[0].paths.map((path) => namesOn(path)[0]))).toEqual(new Set(['nlr']));
  });
});
