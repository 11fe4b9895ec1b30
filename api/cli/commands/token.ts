import { type Command, InvalidArgumentError, Option } from 'commander';
import type { LedgerLocation } from '../../../leasing/ledger/open.ts';
import { formatSeconds } from '../../../model/units.ts';
import type { Access } from '../../../service/access.ts';
import { OWNER_NAME, OWNER_NAME_RULE, ROLES, type Role } from '../../../service/caller.ts';
import { note, print, printJson } from '../io.ts';
import { openNamedLedger } from '../open-ledger.ts';
import { databaseOption, dataOption, formatOption, moment } from '../options.ts';
import { table } from '../text/layout.ts';

interface Options extends LedgerLocation {
  readonly format: 'text' | 'json';
}

export function addTokenCommand(program: Command): void {
  const token = program.command('token').description('make, list and revoke bearer tokens in a ledger');
  const subcommand = (usage: string, description: string): Command =>
    token.command(usage).description(description).addOption(dataOption()).addOption(databaseOption());

  subcommand('create', 'make a token; from the first one on, every caller needs one')
    .argument('<name>', 'the owner of the slices or advertisements made with it', ownerName)
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('user'))
    .option('--expires <when>', 'when it stops working: a time, or one from now such as 90d (default: never)', moment)
    .addOption(formatOption(['text', 'json']))
    .action(async (name: string, options: Options & { role: Role; expires?: string }) => {
      const expires = options.expires === undefined ? undefined : new Date(options.expires);
      const issued = await withAccess(options, true, (access) => access.issue(name, options.role, expires));
      if (options.format === 'json') return printJson(issued);
      note(`Token ${issued.id} is for the ${issued.role} ${name}. It is shown only this once.`);
      print(issued.token);
    });

  subcommand('list', 'list the tokens, without their secrets')
    .addOption(formatOption(['text', 'json']))
    .action(async (options: Options) => {
      const tokens = await withAccess(options, false, (access) => access.list());
      if (options.format === 'json') return printJson({ tokens });
      const rows = tokens.map(({ id, name, role, created, expires, revoked }) => {
        return [
          id,
          name,
          role,
          ...[created, expires, revoked].map((time) => (time === undefined ? '' : formatSeconds(time))),
        ];
      });
      print(table([['ID', 'NAME', 'ROLE', 'CREATED', 'EXPIRES', 'REVOKED'], ...rows], '').join('\n'));
    });

  subcommand('revoke <id>', 'revoke a token, also on servers that are running').action(
    async (id: string, options: LedgerLocation) => {
      await withAccess(options, false, (access) => access.revoke(id));
      print(`Revoked token ${id}.`);
    },
  );
}

function ownerName(text: string): string {
  if (!OWNER_NAME.test(text)) throw new InvalidArgumentError(`It ${OWNER_NAME_RULE}.`);
  return text;
}

async function withAccess<T>(
  location: LedgerLocation,
  creates: boolean,
  use: (access: Access) => Promise<T>,
): Promise<T> {
  const ledger = await openNamedLedger(location, { creates });
  const { Broker } = await import('../../../leasing/broker.ts');
  const { Substrate } = await import('../../../embedder/substrate.ts');
  const { embed } = await import('../../../embedder/embed.ts');
  const { Access } = await import('../../../service/access.ts');
  const searcher = { quickBudget: () => 0, search: async (...call: Parameters<typeof embed>) => embed(...call) };
  const broker = await Broker.open({ ledger, passive: true, substrate: () => new Substrate([]), searcher });
  try {
    return await use(new Access(broker.tokens));
  } finally {
    await broker.stop();
  }
}
