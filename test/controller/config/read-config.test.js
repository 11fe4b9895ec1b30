import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS, generateLabelKeys, readConfig } from '../../../controller/index.ts';
import { scratchFolder } from '../support/machine.js';

const read = (content, folder = scratchFolder()) => readConfig({ name: 'c.json', content }, folder);
const HANDLERS = '"handlers": [{ "type": "command", "command": ["true"] }]';

describe('a configuration', () => {
  it('is read as people save it, with defaults for the rest', async () => {
    const text = `\uFEFF// The lab.\r\n{ ${HANDLERS}, "attempts": 2, }\r\n`;
    for (const content of [Buffer.from(text), Buffer.from(text, 'utf16le')]) {
      expect(await read(content)).toEqual({
        ...DEFAULT_SETTINGS,
        attempts: 2,
        handlers: [{ handler: expect.any(Object) }],
      });
    }
  });

  it('opens keys and modules beside it', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'east.jwk'), generateLabelKeys().privateKey);
    writeFileSync(
      join(folder, 'own.mjs'),
      'export default (output) => { const act = async () => ({ output }); return { setup: act, modify: act, teardown: act, probe: act }; };',
    );
    const handlers = [{ type: 'module', path: 'own.mjs', options: { rack: 3 }, for: { domain: 'east' } }];
    const settings = await read(JSON.stringify({ handlers, keys: { east: 'east.jwk' } }), folder);
    expect(settings.keys.get('east').algorithm).toBe('EdDSA');
    expect(settings.handlers[0].for).toEqual({ domain: 'east' });
    expect(await settings.handlers[0].handler.setup()).toEqual({ output: { rack: 3 } });
  });

  it.each([
    [`{\n${HANDLERS}\n"attempts": 1 }`, 'c.json:3: it is not JSON: comma expected'],
    [
      `{ ${HANDLERS},\n"components": [{ "id": "dns", "after": { "kind": "Node" } }] }`,
      'c.json:2: components.0.after.kind: Invalid option: expected one of "node"',
    ],
    ['// nothing', 'c.json:1: it is not JSON: value expected'],
    ['{\n"handler": [] }', 'c.json:2: handler: there is no such setting'],
    [`{ ${HANDLERS},\n${HANDLERS} }`, 'c.json:2: the key "handlers" is given twice'],
    [`{ ${HANDLERS},\n\n"attempts": 0 }`, 'c.json:3: attempts: Too small'],
    [
      '{ "handlers": [\n{ "type": "command", "command": "run it" }] }',
      'c.json:2: handlers.0.command: Give the program and each argument as a list',
    ],
    ['{ "handlers": [{ "type": "command", "command": ["./lost"] }] }', 'c.json:1: handlers.0: ./lost does not exist'],
    [JSON.stringify({ handlers: [{ type: 'command', command: [import.meta.filename] }] }), 'is not executable'],
    ['{ "handlers": [{ "type": "command", "command": ["my-script"] }] }', 'my-script is not in PATH'],
    ['{ "handlers": [{ "type": "webhook", "url": "localhost" }] }', 'c.json:1: handlers.0.url: Invalid URL'],
    ['{ "handlers": [{ "type": "webhook", "url": "http://a:b@127.0.0.1/" }] }', 'Put credentials in "headers"'],
    ['{ "handlers": [{ "type": "module", "path": "missing.js" }] }', 'c.json:1: handlers.0: '],
    [`{ ${HANDLERS},\n"keys": { "east": "missing.jwk" } }`, 'c.json:2: keys.east: ENOENT'],
    [
      `{ ${HANDLERS},\n"components": [{ "id": "dns", "after": { "id": "vpn" } }, { "id": "vpn", "after": { "id": "dns" } }] }`,
      'c.json:2: components: In set-up, each of these waits for the next: dns -> vpn -> dns.',
    ],
  ])('is refused with cause and place: %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
