export interface GeniOptions {
  /** PEM files: the server's certificate with its issuers after it, and its key, which has no passphrase. */
  readonly certificate: string;
  readonly key: string;
  /** PEM files, or folders of them: the authorities whose users and slices are accepted. */
  readonly trustedRoots: readonly string[];
  /** The default is the HTTP API's. Client certificates are its authentication, so any address will do. */
  readonly host?: string;
  /** The default, 0, takes any free port. */
  readonly port?: number;
}
