import {
  type Assignment,
  type Claim,
  ClaimLostError,
  type ControlPlane,
  RejectedError,
  type Work,
} from '../model/control-plane.ts';
import type { Reason } from '../model/reason.ts';
import { AnswerError, ApiClient } from './api-client.ts';
import { sharedAbort, withTimeout } from './waiting.ts';

const TIMEOUT_SECONDS = 60;

/** The service at `server`, over its HTTP API. The token must be an operator's. */
export function httpPlane(server: string, token?: string): ControlPlane {
  const api = new ApiClient(server, token);
  const headers = { 'content-type': 'application/json' };
  const never = sharedAbort().signal;

  async function post<T>(path: readonly string[], body: object, seconds = TIMEOUT_SECONDS, abort = never): Promise<T> {
    try {
      return await withTimeout(seconds, abort, (signal) =>
        api.json<T>('POST', ['controllers', ...path], { headers, body: JSON.stringify(body), signal }),
      );
    } catch (error) {
      if (!(error instanceof AnswerError)) throw error;
      if (error.problem?.reasons[0]?.code === 'claim-lost') throw new ClaimLostError(path[2] as string);
      const mayPass = error.status >= 500 || error.status === 408 || error.status === 429;
      throw mayPass ? error : new RejectedError(error.message);
    }
  }
  const under = <T>({ controller, slice, fence }: Claim, action: string, body: object = {}): Promise<T> =>
    post([controller, 'slices', slice, action], { fence, ...body });

  type Reasons = { reasons: Reason[] };
  return {
    poll: (controller, ask, signal) => post<Work>([controller, 'poll'], ask, ask.seconds, signal),
    leave: (controller) => post([controller, 'leave'], {}, 5),
    claim: async (controller, slice) =>
      (await post<{ assignment?: Assignment }>([controller, 'slices', slice, 'claim'], {})).assignment,
    record: (claim, entry) => under(claim, 'record', entry),
    settle: (claim, revision, clean) => under(claim, 'settle', { revision, clean }),
    retag: async (claim, label, tag) => (await under<Reasons>(claim, 'retag', { label, tag })).reasons,
    patches: (claim, key, ids) => under(claim, 'patches', { key, ids }),
    report: async (claim, failed, message) =>
      (await under<{ repaired: boolean }>(claim, 'report', { failed, message })).repaired,
    fail: (claim, revision, reason) => under(claim, 'fail', { revision, reason }),
    renew: async (claim) => (await under<Reasons>(claim, 'renew')).reasons,
  };
}
