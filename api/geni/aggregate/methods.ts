import type { Methods } from '../../../formats/xmlrpc/calls.ts';
import type { Struct, Value } from '../../../formats/xmlrpc/values.ts';
import { LedgerError } from '../../../leasing/ledger/ledger-error.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { ServiceError } from '../../../service/errors.ts';
import type { Context, Result } from './call.ts';
import { AGGREGATE_TYPE, COMMON_CALLS, versionOf } from './calls/common.ts';
import { VERSION_2_CALLS } from './calls/version-2.ts';
import { VERSION_3_CALLS } from './calls/version-3.ts';
import { CallError, CODES, type Code } from './codes.ts';

const CALLS = Object.entries({ ...COMMON_CALLS, ...VERSION_2_CALLS, ...VERSION_3_CALLS });

export interface Door {
  /** Only `GetVersion` depends on it. The versions' other calls have different names, or mean the same. */
  readonly api: 2 | 3;
  /** Throws a `CallError` if the caller may not come in. */
  enter(): Context;
  /** Hears of each call: its code, and the server's own fault if there was one. */
  observe(method: string, code: Code, fault?: unknown): void;
}

/** GENI's aggregate manager API. Every reply is a struct with a code, whatever goes wrong. */
export function aggregateMethods({ api, enter, observe }: Door): Methods {
  async function answer(method: string, run: (context: Context) => Result | Promise<Result>): Promise<Struct> {
    try {
      const { value, note = '' } = await run(enter());
      observe(method, 'success');
      return reply('success', value, note);
    } catch (error) {
      const { code, message } = callErrorOf(error);
      observe(method, code, code === 'serverError' || code === 'database' ? error : undefined);
      return reply(code, '', message);
    }
  }
  return {
    GetVersion: async () => ({
      geni_api: api,
      ...(await answer('GetVersion', ({ url }) => ({ value: versionOf(api, url) }))),
    }),
    ...Object.fromEntries(
      CALLS.map(([name, call]) => [name, (given: readonly Value[]) => answer(name, (context) => call(context, given))]),
    ),
  };
}

function reply(code: Code, value: Value, output: string): Struct {
  return { code: { geni_code: CODES[code], am_type: AGGREGATE_TYPE, am_code: CODES[code] }, value, output };
}

function callErrorOf(error: unknown): CallError {
  if (error instanceof CallError) return error;
  if (error instanceof UnreadableError) {
    return new CallError(error.code === 'too-large' ? 'tooBig' : 'badArguments', error.message);
  }
  if (error instanceof LedgerError) return new CallError('database', 'The ledger is unavailable.');
  if (error instanceof ServiceError && error.code === 'unavailable') return new CallError('busy', error.message);
  return new CallError('serverError', 'The server failed; see its log.');
}
