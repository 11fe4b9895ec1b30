import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import type { ServerOptions } from '../client.ts';
import { reportRefusal } from '../failure.ts';
import { note, print, printable, stopSignal, UsageError } from '../io.ts';
import type { FederationOptions } from '../open-planner.ts';
import { adsOption, serverOption, tokenOption } from '../options.ts';
import { table } from '../text/layout.ts';
import { noticeLine } from '../text/progress.ts';
import { addProvisioningCommands } from './provisioning.ts';

export function addControllerCommand(program: Command): void {
  const parent = program.command('controller').description('provision booked slices, and watch or repair them');

  parent
    .command('run <config>', { isDefault: true })
    .description("provision the server's slices through the configured handlers, until interrupted")
    .addOption(serverOption())
    .addOption(tokenOption())
    .action(run);

  parent
    .command('check <config> <request>')
    .description('show the actions that a request would take, or why it would be refused')
    .addOption(adsOption().makeOptionMandatory())
    .action(check);

  parent
    .command('keygen <file>')
    .description("write a private key for signing labels, and print what the domain's advertisement should say")
    .action(keygen);

  addProvisioningCommands(parent);
}

async function run(config: string, { server, token }: ServerOptions): Promise<void> {
  const settings = await (await import('../controller-config.ts')).loadControllerConfig(config);
  const { httpPlane, runController } = await import('../../../controller/index.ts');
  await runController(
    { ...settings, plane: httpPlane(server, token), notify: (notice) => console.error(noticeLine(notice)) },
    stopSignal(),
  );
}

async function check(config: string, request: string, options: FederationOptions): Promise<void> {
  const settings = await (await import('../controller-config.ts')).loadControllerConfig(config);
  const source = await (await import('../../../service/files.ts')).readSource(request);
  const planner = await (await import('../open-planner.ts')).openPlanner(options);
  const result = await planner.plan(source);
  if (result.outcome !== 'embedded') return reportRefusal(result, 'text', source.name);
  const domains = new Map(planner.federation.substrate.domains.map((domain) => [domain.id, domain]));
  const { rehearse, unknownDomains } = await import('../../../controller/rehearse.ts');
  for (const name of unknownDomains(settings, domains)) note(`${config}: no domain is advertised as "${name}"`);
  const { flaw, actions } = await rehearse(result.plan, settings, domains);
  if (flaw) return reportRefusal({ outcome: 'invalid', reasons: [flaw], warnings: [] }, 'text', source.name);
  const rows = actions.map(({ action, step }) => [action, step.id, domains.get(step.domain ?? '')?.name ?? '']);
  print(
    table(
      rows.map((row) => row.map(printable)),
      '',
    ).join('\n'),
  );
}

async function keygen(file: string): Promise<void> {
  const { privateKey, publicKey } = (await import('../../../controller/labels/keys.ts')).generateLabelKeys();
  const { systemProblem } = await import('../../../service/files.ts');
  await writeFile(file, `${privateKey}\n`, { flag: 'wx', mode: 0o600 }).catch((error: unknown) => {
    throw new UsageError(`${file}: ${systemProblem(error)}`);
  });
  note(`Wrote the private key to ${file}. State this of the domain in its advertisement:`);
  print(`sv:labelKey '${publicKey}'`);
}
