import {
  type Assignment,
  type Claim,
  ClaimLostError,
  type ControlPlane,
  RejectedError,
  type Work,
} from '../model/control-plane.ts';
import type { Reason } from '../model/reason.ts';
import { jsonIn } from '../ontology/plain-json.ts';
import { describeError } from './notice.ts';
import { sharedAbort, withTimeout } from './waiting.ts';

const TIMEOUT_SECONDS = 60;

/** The service at `server`, over its HTTP API. The token must be an operator's. */
export function httpPlane(server: string, token?: string): ControlPlane {
  const base = `${server.replace(/\/+$/, '')}/v1/controllers`;
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const never = sharedAbort().signal;

  async function post<T>(path: readonly string[], body: object, seconds = TIMEOUT_SECONDS, abort = never): Promise<T> {
    const url = [base, ...path.map(encodeURIComponent)].join('/');
    const { status, text } = await withTimeout(seconds, abort, async (signal) => {
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
        redirect: 'manual',
        signal,
      });
      return { status: response.status, text: await response.text() };
    }).catch((error: unknown) => {
      throw new Error(`Cannot reach ${server}: ${describeError(error)}`);
    });
    const answer = jsonIn(text) as { reasons?: Reason[]; detail?: string } | undefined;
    if (status === 200 && answer) return answer as T;
    if (answer?.reasons?.[0]?.code === 'claim-lost') throw new ClaimLostError(path[2] as string);
    const message = `${server} answered ${status}${answer?.detail ? `: ${answer.detail}` : ', not as Selvedge does.'}`;
    throw status < 500 && status !== 408 && status !== 429 ? new RejectedError(message) : new Error(message);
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
    report: async (claim, failed, message) =>
      (await under<{ repaired: boolean }>(claim, 'report', { failed, message })).repaired,
    fail: (claim, revision, reason) => under(claim, 'fail', { revision, reason }),
    renew: async (claim) => (await under<Reasons>(claim, 'renew')).reasons,
  };
}
