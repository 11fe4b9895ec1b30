/** Where a machine answers SSH. */
export interface Login {
  readonly user?: string | undefined;
  readonly host: string;
  readonly port?: number | undefined;
}

const HOST = 'urn:selvedge:host:';
/** Neither name may begin like an option, or hold anything that a shell would read. */
const LOGIN = /^(?:(\w[\w.-]*)@)?(?:(\w[\w.-]*)|\[([\da-f:.]+)\])(?::(\d{1,5}))?$/i;

/** Reads `user@host:port`, of which only the host is needed. */
export function readLogin(text: string): Login | undefined {
  const [, user, name, address, port] = LOGIN.exec(text) ?? [];
  const host = name ?? address;
  return host === undefined ? undefined : { user, host, port: port === undefined ? undefined : Number(port) };
}

/** Each host is a domain of its own, so that it can fail, join and leave as domains do. */
export const hostDomain = (login: string): string => HOST + encodeURI(login);

/** Undefined for other domains. The port in a host's name is that of Gush's client, and is left out. */
export function loginOf(domain: string): Login | undefined {
  const login = domain.startsWith(HOST) && readLogin(domain.slice(HOST.length).replace(/%5[BD]/g, decodeURI));
  return login ? { user: login.user, host: login.host } : undefined;
}
