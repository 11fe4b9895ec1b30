/** The return codes of the aggregate manager API that this aggregate gives. */
export const CODES = {
  success: 0,
  badArguments: 1,
  forbidden: 3,
  badVersion: 4,
  serverError: 5,
  tooBig: 6,
  refused: 7,
  timedOut: 8,
  database: 9,
  unavailable: 11,
  searchFailed: 12,
  unsupported: 13,
  busy: 14,
  expired: 15,
  alreadyExists: 17,
  missingArguments: 18,
  outOfRange: 19,
  credentialInvalid: 20,
  credentialExpired: 21,
  credentialMismatch: 22,
  credentialUntrusted: 23,
  vlanUnavailable: 24,
  insufficientBandwidth: 25,
  insufficientNodes: 26,
} as const;

export type Code = keyof typeof CODES;

/** Ends a call with a code other than success. The message becomes the reply's `output`. */
export class CallError extends Error {
  override readonly name = 'CallError';

  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}
