import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { byFileName } from '../../service/advertisements/sources.ts';
import { readSource, readSources } from '../../service/files.ts';
import { SITES } from '../api/support/documents.js';
import { folderOf } from '../support/folders.js';

const AD = SITES['east.ttl'];

describe('readSources', () => {
  it('finds descriptions at any depth by name or content, each once, and passes over the rest', async () => {
    const folder = folderOf({
      'b.ttl': AD,
      'damaged.rdf': 'half a fil',
      'nested/no-extension': `# A comment.\n\n${AD}`,
      'nested/wide.txt': Buffer.from(`\uFEFF${AD}`, 'utf16le'),
      'readme-network.ttl': AD,
      README: '<b>Read this</b>',
      'SOURCES.md': '<!-- sources -->',
      'notes.txt': 'Base your own on these.',
      'b.ttl~': AD,
      'b.ttl.bak': AD,
      '.hidden.ttl': AD,
      '.git/config.json': '{}',
      'map.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]),
    });
    symlinkSync(folder, join(folder, 'nested/loop'));
    const sources = await readSources([folder, join(folder, 'b.ttl'), `${folder}/`]);
    expect(sources.map(({ name }) => relative(folder, name))).toEqual([
      'b.ttl',
      'damaged.rdf',
      'nested/no-extension',
      'nested/wide.txt',
      'readme-network.ttl',
    ]);
  });

  it('reads a file that is named outright, whatever it is called', async () => {
    const path = join(folderOf({ '.hidden': AD }), '.hidden');
    expect(await readSources([path])).toEqual([{ name: path, content: Buffer.from(AD) }]);
  });

  it('names what it cannot read', async () => {
    const folder = folderOf();
    await expect(readSources([join(folder, 'absent')])).rejects.toThrow(/absent: no such file or directory$/);
    await expect(readSource(folder)).rejects.toThrow(/it is a folder/);
  });
});

describe('byFileName', () => {
  it('keeps files of one name apart', () => {
    const names = ['a/net.ttl', '2-net.ttl', 'b/net.ttl', 'c/net.ttl'];
    const named = byFileName(names.map((name) => ({ name })));
    expect([...named.keys()]).toEqual(['net.ttl', '2-net.ttl', '3-net.ttl', '4-net.ttl']);
  });
});
