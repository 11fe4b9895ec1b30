// Files as other tools write them, each taken through the service as a user's would be.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { readSource, Service } from '../../api/index.ts';
import { describeWithShared, projectFile, sharedFile } from '../support/requirements.js';

describeWithShared('the files under cases/readers', () => {
  const pathOf = (name) => sharedFile(`cases/readers/${name}`);
  let sample;
  beforeAll(async () => {
    sample = await Service.open({ ads: [projectFile('fixtures/federation')], workers: false });
  }, 60_000);
  afterAll(() => sample.close());

  async function embed(request, advertisement) {
    const source = await readSource(pathOf(request));
    if (!advertisement) return sample.embed(source);
    const service = await Service.open({ ads: [pathOf(advertisement)], workers: false });
    return service.embed(source).finally(() => service.close());
  }

  const passed = (needed) => ({ code: 'passed-to-handler', needed });
  const atPs = { links: [{ paths: [[{ in: { port: expect.stringMatching(/:ps$/), tag: 1780 } }]] }] };

  it.each([
    ['localdisk.rspec', '', { outcome: 'infeasible', reasons: [{ needed: 5010 }] }],
    ['shaped.rspec', '', { warnings: [passed('latency'), passed('packet_loss')] }],
    ['pool.rspec', '', { warnings: [passed('routable_pool')] }],
    ['dataset.rspec', '', { nodes: [{ kind: 'volume', charge: { disk: 50 } }, { kind: 'bare-metal' }] }],
    ['docker.rspec', '', { reasons: [{ message: expect.stringMatching(/sliver type emulab-docker.*table/) }] }],
    ['zero.rspec', '', { outcome: 'embedded', warnings: [] }],
    ['stp.json', 'lab.xml', atPs],
    ['stp.json', 'nsa.xml', atPs],
    ['stp.json', 'half.xml', atPs],
    ['a-b.json', 'nml-labeltype.xml', { outcome: 'infeasible' }],
    ['a-b.json', 'nml-two-services.xml', { outcome: 'embedded' }],
    ['oscars-mpls-circuit.json', 'oscars-mpls.json', { outcome: 'embedded' }],
  ])('embed %s on %j', async (request, advertisement, result) => {
    expect(await embed(request, advertisement)).toMatchObject(result);
  });

  it('warn of the mistyped port in half.xml', async () => {
    const warnings = [{ code: 'left-out', message: expect.stringContaining('manlan'), line: 5 }];
    expect(await sample.validate(await readSource(pathOf('half.xml')))).toMatchObject({ outcome: 'valid', warnings });
  });

  it('expand boot.json as Velocity does', async () => {
    const manifest = await sample.manifest(await sample.plan(await readSource(pathOf('boot.json'))), 'turtle');
    const script =
      'ip addr add 10.0.2.1/24 dev eth1\nhosts=[workers/0 workers/1 head ]\nlist=workers/0,workers/1\nor=T\n';
    expect(manifest).toContain(JSON.stringify(script));
  });
});
