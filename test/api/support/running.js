import { onTestFinished } from 'vitest';
import { Service } from '../../../api/index.ts';
import { folderOf } from '../../support/folders.js';
import { call } from '../../support/server.js';
import { SITES } from './documents.js';

/** A service on a real socket in this process, which closes when the test ends. */
export async function running({ ads = [folderOf(SITES)], listen, ...options } = {}) {
  const service = await Service.open({ ads: ads ?? undefined, ...options });
  const server = await service.listen(listen);
  let closed;
  const close = () => {
    closed ??= server.close().then(() => service.close());
    return closed;
  };
  onTestFinished(close);
  const as = (token) => (method, path, body, headers) => call(server.url, method, path, { body, headers, token });
  return {
    service,
    url: server.url,
    close,
    call: as(),
    /** Makes a token, and gives the function that calls with it. */
    async caller(name, role) {
      const { id, token } = await service.access.issue(name, role);
      return Object.assign(as(token), { id, token });
    },
  };
}

/** The events of a server-sent stream, as they come. */
export async function openEvents(url, headers) {
  const response = await fetch(url, { headers });
  return (async function* events() {
    let pending = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (pending + chunk).split('\n\n');
      pending = blocks.pop();
      for (const block of blocks) if (block !== ':') yield JSON.parse(/^data: (.*)$/m.exec(block)[1]);
    }
  })();
}

/** Reads events up to and including the first that `isLast` accepts, or to the end of the stream. */
export async function eventsUntil(events, isLast) {
  const seen = [];
  for await (const event of events) {
    seen.push(event);
    if (isLast(event)) break;
  }
  return seen;
}
