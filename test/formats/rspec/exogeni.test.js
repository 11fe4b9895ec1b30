import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { Substrate } from '../../../embedder/substrate.ts';
import { writeRspec } from '../../../formats/rspec/write.ts';
import { checkPlan } from '../../support/plan-checker.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';
import { find, meaning, parse, pathsIn } from '../../support/rspec/inspect.js';
import { domainsOf, embedded, read, readFolder, roundTrip } from '../../support/rspec/pipeline.js';
import { schemaErrors } from '../../support/rspec/schemas.js';

describeWithShared('RSpec on the ExoGENI federation', () => {
  const file = (path) => readFileSync(sharedFile(`corpus/${path}`), 'utf8');
  const index = (path) => JSON.parse(file(path));
  let substrate;
  beforeAll(async () => {
    substrate = new Substrate(await domainsOf(...(await readFolder('corpus/exogeni/ads'))));
  }, 60_000);

  const requests = index('rspec/index.json').filter(({ type, exogeni }) => exogeni && type === 'request');
  it.each(requests)('$file embeds, or is refused for a true reason', async ({ file: name, nodes }) => {
    const text = file(`rspec/${name}`);
    const managers = find(parse(text), 'node').map(({ attributes }) => attributes.component_manager_id ?? 'exogeni');
    const result = await embedded(substrate, text);
    const codes = [...new Set(result.reasons?.map(({ code }) => code))];

    if (managers.some((urn) => !/exogeni|vmsite/.test(urn))) expect(codes).toEqual(['unknown-domain']);
    // The only wire out of ncsu2's rack has no tag that both its ends allow.
    else if (new Set(managers).size > 1 && managers.some((urn) => urn.includes('ncsu2')))
      expect(codes).toEqual(['no-common-tag']);
    else {
      expect(result.plan.nodes).toHaveLength(nodes);
      expect(checkPlan(substrate.domains, result.request, result.plan)).toEqual([]);
      expect(schemaErrors(result.manifest, 'manifest')).toEqual([]);
    }
  });

  it.each(index('exogeni/requests.json'))('$file has the same answer as an RSpec', async ({ file: name }) => {
    const original = await read(file(`exogeni/requests/${name}`));
    const text = await writeRspec(original);
    const [before, after] = [await embedded(substrate, original), await embedded(substrate, text)];

    expect(schemaErrors(text, 'request')).toEqual([]);
    expect([after.outcome, after.request, after.plan]).toEqual([before.outcome, before.request, before.plan]);
    if (!before.plan) return;
    expect(schemaErrors(before.manifest, 'manifest')).toEqual([]);
    expect(meaning(parse(await roundTrip(before.manifest)))).toEqual(meaning(parse(before.manifest)));
    const hops = Object.values(pathsIn(before.manifest)).flat();
    const ends = before.plan.links
      .flatMap(({ paths, prebuilt }) => (prebuilt ? [] : paths.flat()))
      .flatMap((hop) => [hop.in, hop.out]);
    expect(hops.map(([, , tag]) => Number(tag)).sort()).toEqual(ends.flatMap((end) => end?.tag ?? []).sort());
    expect(find(parse(before.manifest), 'node')).toHaveLength(
      before.plan.nodes.length + before.request.stitchPorts.length,
    );
  });

  it("writes ORCA's own manifests", async () => {
    const texts = await Promise.all((await readFolder('corpus/exogeni/manifests')).map(writeRspec));
    expect(texts.flatMap((text) => schemaErrors(text, 'manifest'))).toEqual([]);
    const [inSite, , multipoint] = texts;
    const attributes = (text, local) => find(parse(text), local).map((element) => element.attributes);
    expect(attributes(inSite, 'link')).toMatchObject([{ client_id: 'Link0', vlantag: '1016' }]);
    expect(attributes(inSite, 'ip')).toEqual(
      [1, 2].map((host) => ({ address: `172.16.100.${host}`, netmask: '255.255.255.0' })),
    );
    expect(attributes(inSite, 'geni_sliver_info')[0]).toMatchObject({
      state: 'Active',
      expiration_time: '2012-08-03T18:54:44.718Z',
    });
    expect(schemaErrors(multipoint, 'stitching')).toEqual([]);
    expect(
      pathsIn(multipoint)
        .VLAN1.slice(0, 6)
        .map(([, , tag]) => tag),
    ).toEqual(['201', '201', '201', '2601', '2601', '2601']);
  });
});
