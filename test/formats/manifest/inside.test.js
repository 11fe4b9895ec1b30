import { expect, it } from 'vitest';
import { readManifest, Service } from '../../../api/index.ts';
import { localName } from '../../../model/names.ts';
import { request } from '../../api/support/documents.js';
import { describeText } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';

describeWithShared('a circuit across BEN', () => {
  it('names its two switches and its optical cross-connects, in the plan and in the manifest', async () => {
    const service = await Service.open({ ads: [sharedFile('corpus/exogeni/ads')], workers: false });
    const nodes = [
      { id: '#a', domain: 'rcivmsite' },
      { id: '#b', domain: 'uncvmsite' },
    ];
    const content = request({ nodes, links: { id: '#wire', bandwidth: 1e8, connects: ['#a', '#b'] } });
    const planned = await service.plan({ name: 'request', content });
    const manifest = readManifest(await describeText(await service.manifest(planned, 'turtle')));
    await service.close();

    const { links, workflow } = planned.plan;
    const devicesOf = (parts) => parts.flatMap((part) => part ?? []).map(({ device }) => localName(device));
    expect(devicesOf(links[0].paths[0].map(({ inside }) => inside))).toEqual(['Renci/Cisco/6509', 'UNC/Cisco/6509']);
    expect(devicesOf(workflow.steps.map(({ actions }) => actions))).toEqual([
      'Renci/Polatis',
      'UNC/Polatis',
      'Renci/Infinera/DTN',
      'UNC/Infinera/DTN',
      'Renci/Cisco/6509',
      'UNC/Cisco/6509',
    ]);
    expect([manifest.links, manifest.workflow]).toEqual([links, workflow]);
  });
});
