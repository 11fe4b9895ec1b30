import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { LOCAL_OPERATOR, Service } from '../../../api/index.ts';
import { KnowledgeBase } from '../../../reasoner/knowledge-base.ts';
import { domainId, SITES, site } from '../../api/support/documents.js';
import { folderOf } from '../../support/folders.js';

const PADDING = `\n#${'-'.repeat(2 ** 20)}\n`;
const extract = vi.spyOn(KnowledgeBase.prototype, 'extract');

/** Starts and stops a service, and tells what it held and which of the ledger's advertisements it had to extract. */
async function run(options, work = () => {}) {
  extract.mockClear();
  const errors = [];
  const service = await Service.open({ ...options, onError: ({ message }) => errors.push(message) });
  const extracted = extract.mock.calls.flatMap(([sources]) => sources.flatMap(({ keys }) => keys));
  await work(service);
  const { knowledge } = service.federation;
  const held = { domains: knowledge.domains, warnings: knowledge.check().map(({ code }) => code), errors };
  await service.close();
  return { held, extracted };
}

async function started() {
  const options = { ads: [folderOf({ ...SITES, 'stray.ttl': site('stray', 'nowhere') + PADDING })], data: folderOf() };
  return { options, first: await run(options) };
}

describe('a second start', () => {
  it('extracts nothing that is unchanged, and holds the same', async () => {
    const { options, first } = await started();
    expect(first.held.warnings).toEqual(['dangling-link']);
    expect(await run(options)).toEqual({ held: first.held, extracted: [] });
  });

  it('follows what was published since, also onto a document that came from the cache', async () => {
    const { options } = await started();
    const content = `<${domainId('east')}> <urn:selvedge:vocab#translates> true .`;
    const { held } = await run(options, ({ advertisements }) =>
      advertisements.publish(LOCAL_OPERATOR, 'more', { content }),
    );
    expect(held.domains.filter(({ translates }) => translates).map(({ name }) => name)).toEqual(['east']);
    expect(await run(options)).toEqual({ held, extracted: [] });
    writeFileSync(join(options.ads[0], 'west.ttl'), site('west', 'east', { tags: '7-9' }));
    expect((await run(options)).held.domains.at(-1).ports[0].tags).not.toEqual(held.domains.at(-1).ports[0].tags);
  });

  it('passes over a cache that is damaged, or that was made under other rules', async () => {
    const { options, first } = await started();
    writeFileSync(join(options.data, 'advertisements.cache'), 'damaged');
    expect(await run(options)).toEqual({ held: first.held, extracted: ['east.ttl', 'stray.ttl', 'west.ttl'] });
    const rule = '# code: seen\n# severity: warning\n# for: advertisement\n# message: Seen.\n';
    const rules = folderOf({ 'seen.rq': `${rule}SELECT * { ?element a topology:NetworkDomain }` });
    expect((await run({ ...options, rules })).held.warnings).toContain('seen');
  });

  it('has no cache to read if the advertisements are few', async () => {
    const data = folderOf();
    await run({ ads: [folderOf(SITES)], data });
    expect(existsSync(join(data, 'advertisements.cache'))).toBe(false);
  });
});
