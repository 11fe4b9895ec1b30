import type { Handler } from './handler.ts';
import { readReply, remoteHandler } from './remote.ts';

export interface WebhookOptions {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Client errors that may pass: a timeout, a conflict, too early, too many requests. */
const PASSING = new Set([408, 409, 425, 429]);

/** Posts each action to a provider's own service. */
export function webhookHandler({ url, headers }: WebhookOptions): Handler {
  const sent = new Headers(headers);
  sent.set('content-type', 'application/json');
  return remoteHandler(async (message, signal) => {
    const response = await fetch(url, {
      method: 'POST',
      headers: sent,
      body: JSON.stringify(message),
      // Only the configured address may see boot scripts and credentials.
      redirect: 'manual',
      signal,
    });
    const { ok, status, body } = response;
    const text = body ? await readReply(body) : '';
    if (ok) return { text };
    return { text, complaint: `the webhook answered ${status}`, permanent: status < 500 && !PASSING.has(status) };
  });
}
