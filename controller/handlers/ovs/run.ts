import { execFile } from 'node:child_process';
import { quote } from '../answers.ts';
import { HandlerError } from '../handler.ts';

const TIMEOUT_MILLISECONDS = 60_000;

/** Runs a program without a shell, and returns what it prints. */
export function run(
  [program, ...args]: readonly [string, ...string[]],
  { input = '', env }: { input?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, timeout: TIMEOUT_MILLISECONDS, maxBuffer: 2 ** 28 };
    const child = execFile(program, args, options, (error, output, complaint) => {
      if (!error) resolve(output);
      else if (error.code === 'ENOENT') reject(new HandlerError(`${program} is not installed`, { permanent: true }));
      else reject(new HandlerError(`${program} failed: ${quote(complaint) || error.signal || error.code}`));
    });
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Runs `ip` commands inside a namespace. */
export async function ip(namespace: string, commands: readonly string[]): Promise<void> {
  if (commands.length > 0) await run(['ip', '-netns', namespace, '-batch', '-'], { input: `${commands.join('\n')}\n` });
}
