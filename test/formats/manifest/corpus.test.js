import { readdirSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { embed } from '../../../embedder/embed.ts';
import { Substrate } from '../../../embedder/substrate.ts';
import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { manifestOf } from '../../../formats/manifest/manifest.ts';
import { readManifest } from '../../../formats/manifest/read-manifest.ts';
import { planSchema } from '../../../formats/manifest/schemas.ts';
import { GraphIndex } from '../../../ontology/graph-index.ts';
import { PREFIXES } from '../../../ontology/terms.ts';
import { writeRdf } from '../../../ontology/write.ts';
import { readRequest } from '../../../reasoner/read-request.ts';
import { describeFile, describeFolder, describeText, domainsOf } from '../../support/descriptions.js';
import { describeWithShared, sharedFile } from '../../support/requirements.js';

describeWithShared('manifests of the ExoGENI requests', () => {
  const PATIENCE = 120_000;
  const cases = [];
  beforeAll(async () => {
    const substrate = new Substrate(domainsOf(await describeFolder(sharedFile('corpus/exogeni/ads'))));
    for (const name of readdirSync(sharedFile('corpus/exogeni/requests'))) {
      const { request, graph } = readRequest(await describeFile(sharedFile(`corpus/exogeni/requests/${name}`)));
      const plan = request && JSON.parse(JSON.stringify(embed(substrate, request)));
      if (plan?.outcome !== 'embedded') continue;
      const manifest = await manifestOf(graph, request, plan);
      cases.push({ name, request, plan, manifest, asked: new GraphIndex(graph), index: new GraphIndex(manifest) });
    }
    expect(cases.length).toBeGreaterThan(70);
  }, PATIENCE);

  it(
    'read back to their plans, which the schema describes in full',
    async () => {
      for (const { name, plan, manifest } of cases) {
        expect(readManifest(await describeText(await writeRdf(manifest, 'rdfxml'))), name).toEqual(plan);
        expect(planSchema.parse(plan), name).toEqual(plan);
      }
    },
    PATIENCE,
  );

  it("give the same routes, tags and addresses to a reader that knows only ORCA's terms (110, 196)", () => {
    const reversed = (path) => path.toReversed().map(({ domain, in: entry, out }) => ({ domain, in: out, out: entry }));
    const shapeOf = ({ nodes, links }) => ({
      nodes: nodes
        .map(({ id, kind, domain, group, interfaces }) =>
          JSON.stringify([
            id,
            kind,
            domain,
            group,
            interfaces.map((end) => JSON.stringify([end.id, end.link, end.address, end.netmask, end.mac])).sort(),
          ]),
        )
        .sort(),
      links: links
        .map(({ id, tag, paths }) =>
          JSON.stringify([
            id,
            tag,
            paths.map((path) => [JSON.stringify(path), JSON.stringify(reversed(path))].sort()[0]).sort(),
          ]),
        )
        .sort(),
    });
    for (const { name, plan, manifest } of cases) {
      const graph = manifest.filter(
        ({ predicate, object }) => ![predicate, object].some(({ id }) => id.startsWith(PREFIXES.sv)),
      );
      expect(shapeOf(readManifest({ name, graph })), name).toEqual(shapeOf(plan));
    }
  });

  it('list each member among the items of its links, and write no address in CIDR form (110, 196)', () => {
    for (const { name, plan, index } of cases) {
      for (const { id, interfaces } of plan.nodes) {
        for (const { link } of interfaces) expect(index.resources(link, 'collections:item'), name).toContain(id);
      }
      for (const address of index.subjects().flatMap((id) => index.resources(id, 'ip4:localIPAddress'))) {
        expect(index.text(address, 'layer:label_ID') ?? '', name).not.toContain('/');
      }
    }
  });

  it('keep the size, image, script and colours of every node and member (106)', () => {
    expect(cases.map(({ name }) => name)).toContain('106_mp.rdf');
    for (const { name, request, plan, asked, index } of cases) {
      for (const { id, group = id } of plan.nodes) {
        const { image, bootScript } = request.nodes.find((node) => node.id === group);
        for (const property of ['compute:specificCE', 'app-color:hasColor']) {
          expect(index.resources(id, property), name).toEqual(asked.resources(group, property));
        }
        expect(index.text(index.resource(id, 'compute:diskImage'), 'topology:hasURL')?.trim(), name).toBe(image?.url);
        if (bootScript) expect(index.objects(id, 'request:postBootScript'), name).toHaveLength(1);
      }
    }
  });

  it('expand every script: only lines of Velocity change, and each call that is left is warned of', async () => {
    let changed = 0;
    for (const { name, request, plan } of cases) {
      const { scripts, warnings } = await expandBootScripts(request, plan);
      expect(
        warnings.filter(({ code }) => code !== 'boot-script-unresolved'),
        name,
      ).toEqual([]);
      for (const { id, group = id } of plan.nodes.filter((node) => scripts.has(node.id))) {
        const [template, script] = [request.nodes.find((node) => node.id === group).bootScript, scripts.get(id)];
        const shell = template
          .split('\n')
          .filter((line) => !/\$[\w-]+\.\w+\(|#(set|foreach|end)|NodeGroup\d \$i/.test(line));
        for (const line of shell) expect(script, name).toContain(line);
        if (/\$[\w-]+\.\w+\(/.test(script))
          expect(
            warnings.map(({ element }) => element),
            name,
          ).toContain(group);
        if (script !== template) changed++;
      }
    }
    expect(changed).toBeGreaterThan(10);
  });
});
