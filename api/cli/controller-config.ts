import { dirname, resolve } from 'node:path';
import { readConfig } from '../../controller/config/read-config.ts';
import type { Settings } from '../../controller/settings.ts';
import { readSource } from '../../service/files.ts';

export async function loadControllerConfig(path: string): Promise<Settings> {
  return readConfig(await readSource(path), resolve(dirname(path)));
}
