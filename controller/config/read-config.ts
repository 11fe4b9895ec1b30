import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readJsonAs } from '../../ontology/checked-json.ts';
import type { Source } from '../../ontology/description.ts';
import { readText } from '../../ontology/text.ts';
import { UnreadableError } from '../../ontology/unreadable.ts';
import { checkProgram, commandHandler } from '../handlers/command.ts';
import { ACTIONS, type Handler } from '../handlers/handler.ts';
import { ovsHandler } from '../handlers/ovs/ovs.ts';
import { checkCredentials } from '../handlers/ssh/session.ts';
import { sshHandler } from '../handlers/ssh/ssh.ts';
import { webhookHandler } from '../handlers/webhook.ts';
import { type SigningKey, signingKey } from '../labels/keys.ts';
import { describeError } from '../notice.ts';
import { DEFAULT_SETTINGS, type Settings } from '../settings.ts';
import { componentParts } from '../slice/blueprint.ts';
import { deadlockAmong } from '../slice/slice-model.ts';
import { configSchema, type HandlerEntry } from './schema.ts';

/** Reads an operator's configuration, and opens its handlers and keys. Paths in it start from `folder`. */
export async function readConfig(source: Source, folder: string): Promise<Settings> {
  const { value, faultAt } = readJsonAs(configSchema, source);
  const rules = { ...DEFAULT_SETTINGS, ...value };
  const deadlock = deadlockAmong(componentParts(rules.components, '', { start: '', end: '' }), rules, new Map());
  if (deadlock) throw faultAt([value.guards ? 'guards' : 'components'], deadlock.message);

  const keys = new Map<string, SigningKey>();
  for (const [domain, path] of Object.entries(value.keys ?? {})) {
    const name = resolve(folder, path);
    const content = await readFile(name).catch((error: unknown) => {
      throw faultAt(['keys', domain], describeError(error));
    });
    keys.set(domain, signingKey(readText({ name, content }).text, name));
  }
  const handlers: Settings['handlers'][number][] = [];
  for (const [index, entry] of value.handlers.entries()) {
    const handler = await openHandler(entry, folder).catch((error: unknown) => {
      throw error instanceof UnreadableError ? error : faultAt(['handlers', index], describeError(error));
    });
    handlers.push({ for: entry.for, handler });
  }
  return { ...rules, keys, handlers };
}

async function openHandler(entry: HandlerEntry, folder: string): Promise<Handler> {
  switch (entry.type) {
    case 'webhook':
      return webhookHandler(entry);
    case 'command':
      await checkProgram(entry.command[0], folder);
      return commandHandler({ command: entry.command, directory: folder });
    case 'ovs':
      return ovsHandler({ directory: resolve(folder, entry.directory) });
    case 'ssh': {
      const [knownHosts, identity] = [resolve(folder, entry.knownHosts), resolve(folder, entry.identity)];
      const options = { ...entry, knownHosts, identity, config: entry.config && resolve(folder, entry.config) };
      await checkCredentials(options);
      return sshHandler(options);
    }
    case 'module': {
      const { default: open } = await import(pathToFileURL(resolve(folder, entry.path)).href);
      const handler = typeof open === 'function' ? await open(entry.options) : undefined;
      if (ACTIONS.every((action) => typeof handler?.[action] === 'function')) return handler;
      throw new Error(`the default export of ${entry.path} must be a function that returns { ${ACTIONS.join(', ')} }`);
    }
  }
}
