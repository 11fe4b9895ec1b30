import type { Reason } from '../../model/reason.ts';

const ERROR_IDS = {
  badPayload: '00100',
  missingParameter: '00101',
  unsupportedParameter: '00102',
  notImplemented: '00103',
  unsupportedVersion: '00104',
  connectionError: '00200',
  invalidTransition: '00201',
  unknownConnection: '00203',
  unauthorized: '00302',
  unknownNetwork: '00405',
  internal: '00500',
  resourceUnavailable: '00600',
  unknownStp: '00701',
  noLabelSwapping: '00703',
  stpUnavailable: '00704',
  capacityUnavailable: '00705',
  directionality: '00706',
  badRouteMember: '00707',
  unknownLabelType: '00708',
  badLabel: '00709',
  noPath: '00710',
  resourceManager: '00800',
} as const;

export type ErrorKind = keyof typeof ERROR_IDS;

/** What NSI calls a service exception. It travels in a SOAP fault, or in the result of a call that failed. */
export class NsiError extends Error {
  override readonly name = 'NsiError';
  readonly errorId: string;

  constructor(
    kind: ErrorKind,
    message: string,
    readonly variables: Readonly<Record<string, string | number | undefined>> = {},
  ) {
    super(message);
    this.errorId = ERROR_IDS[kind];
  }
}

const KIND_OF_CODE: Readonly<Record<string, ErrorKind>> = {
  'unknown-port': 'unknownStp',
  'unknown-domain': 'unknownNetwork',
  'no-common-tag': 'noLabelSwapping',
  'tag-unavailable': 'stpUnavailable',
  'tags-exhausted': 'stpUnavailable',
  'port-failed': 'stpUnavailable',
  'insufficient-bandwidth': 'capacityUnavailable',
  'bad-tag': 'badLabel',
  'no-route': 'noPath',
  'producer-conflict': 'noPath',
  'constraint-unmet': 'noPath',
  'no-disjoint-path': 'noPath',
  'domain-failed': 'noPath',
  'no-embedding': 'noPath',
  'budget-exhausted': 'noPath',
};

const KIND_OF_OUTCOME: Readonly<Record<string, ErrorKind>> = {
  invalid: 'unsupportedParameter',
  conflict: 'connectionError',
  'not-found': 'unknownConnection',
};

/** A refusal under NSI's nearest error id, with all of its explanation as the text. */
export function errorOf({ outcome, reasons }: { outcome: string; reasons: readonly Reason[] }): NsiError {
  const { code = outcome, needed, free } = reasons[0] ?? {};
  const text = reasons.flatMap(({ message, suggestion }) => (suggestion ? [message, suggestion.message] : message));
  const kind = KIND_OF_CODE[code] ?? KIND_OF_OUTCOME[outcome] ?? 'resourceUnavailable';
  return new NsiError(kind, text.join(' '), { code, needed, free });
}
