// A provider as a command: one file for each key, in the working directory.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const { action, task } = JSON.parse(readFileSync(0, 'utf8'));
const wanted = JSON.stringify(task);
if (action === 'teardown') rmSync(task.key, { force: true });
else if (action !== 'probe') writeFileSync(task.key, wanted);
else if (!existsSync(task.key)) console.log('{"state": "down"}');
else console.log(JSON.stringify({ state: readFileSync(task.key, 'utf8') === wanted ? 'up' : 'partial' }));
