import { AnswerError, ApiClient, type Sent } from '../../controller/api-client.ts';
import type { Denial } from '../../leasing/denial.ts';
import type { Source } from '../../ontology/description.ts';
import { RefusedError } from '../../service/errors.ts';
import { UsageError } from './io.ts';

export interface ServerOptions {
  readonly server: string;
  readonly token?: string;
}

interface SentDocument extends Sent {
  /** The body, which errors then call by its name. */
  readonly source?: Source;
}

/** The API as a command sees it: a refusal is thrown as a `RefusedError`, and other problems speak of its options. */
export class Client extends ApiClient<SentDocument> {
  constructor({ server, token }: ServerOptions) {
    super(server, token);
  }

  override async call(method: string, path: readonly string[], sent: SentDocument = {}): ReturnType<ApiClient['call']> {
    const { source } = sent;
    try {
      return await super.call(method, path, { body: source?.content, ...sent });
    } catch (error) {
      if (!(error instanceof AnswerError && error.problem)) throw error;
      const { detail, outcome, reasons, warnings } = error.problem;
      if ([403, 404, 409, 422, 502].includes(error.status) || outcome === 'read-only')
        throw new RefusedError({ outcome, reasons, warnings } as Denial);
      if (error.status === 401) throw new UsageError(`${detail} Give --token, or set SELVEDGE_TOKEN.`);
      const file = reasons[0]?.file;
      throw new UsageError(source && file ? source.name + detail.slice(file.length) : detail);
    }
  }
}
