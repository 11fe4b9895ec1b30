export type UnreadableCode = 'unreadable' | 'too-large';

/** Input that cannot be read at all. Input that is read and then refused yields reasons instead. */
export class UnreadableError extends Error {
  override readonly name = 'UnreadableError';

  constructor(
    readonly file: string,
    readonly problem: string,
    readonly line?: number,
    readonly code: UnreadableCode = 'unreadable',
  ) {
    super(`${file}${line === undefined ? '' : `:${line}`}: ${problem}`);
  }
}
