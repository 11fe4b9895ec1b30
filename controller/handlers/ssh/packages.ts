import { Readable } from 'node:stream';
import { HandlerError } from '../handler.ts';

const MAX_REDIRECTS = 5;
/** What a server might read as a way out of a folder, once it has decoded the path. */
const HIDDEN_STEP = /%(2f|5c|25|00)|(\.|%2e){2}(;|%3b)/i;

/** Whether the URL is one of `allowed`, or lies below one. */
export function isAllowed(url: URL, allowed: readonly string[]): boolean {
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return false;
  return allowed.some((prefix) => {
    const { origin, pathname } = new URL(prefix);
    const folder = pathname.replace(/\/?$/, '/');
    const isBelow =
      url.pathname.startsWith(folder) && (folder === '/' || !HIDDEN_STEP.test(url.pathname.slice(folder.length)));
    return url.origin === origin && (isBelow || url.pathname === pathname);
  });
}

/** The package's bytes. Each address is checked before it is asked, also one that a redirect leads to. */
export async function fetchPackage(
  address: string,
  allowed: readonly string[],
  signal: AbortSignal,
): Promise<Readable> {
  let url = URL.parse(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!url || !isAllowed(url, allowed)) {
      const what = redirects === 0 ? `${address} is` : `${address} redirects to an address that is`;
      throw new HandlerError(`${what} not among the packages that the controller may fetch`, { permanent: true });
    }
    const { status, body, headers }: Response = await fetch(url, { redirect: 'manual', signal });
    if (status === 200 && body) return Readable.fromWeb(body);
    await body?.cancel();
    const location = status >= 300 && status < 400 ? headers.get('location') : null;
    if (location === null) throw new HandlerError(`${address} answered with status ${status}`);
    url = URL.parse(location, url.href);
  }
  throw new HandlerError(`${address} redirects more than ${MAX_REDIRECTS} times`, { permanent: true });
}
