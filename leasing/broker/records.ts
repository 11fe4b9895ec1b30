import type { Quota } from '../scheduler/quota.ts';

export interface StoredAdvertisement {
  readonly name: string;
  readonly owner: string;
  /** The document, as it was published. */
  readonly content: string;
}

export interface Token {
  readonly id: string;
  readonly hash: string;
  /** The owner whom it stands for. */
  readonly name: string;
  readonly role: 'provider' | 'user' | 'operator';
  readonly created: number;
  readonly revoked?: number;
}

export interface OwnerQuota {
  /** `*` stands for every owner who has none of their own. */
  readonly owner: string;
  readonly quota: Quota;
}

/** A domain or port that no new plan uses until an operator clears it. */
export interface Failure {
  readonly element: string;
  readonly message: string;
  readonly since: number;
}

/** The kinds of record, besides slices, that every server keeps in memory. */
export interface Settings {
  readonly advertisement: StoredAdvertisement;
  readonly token: Token;
  readonly quota: OwnerQuota;
  readonly failure: Failure;
}

export interface AdvertisementChange {
  readonly name: string;
  /** Undefined if it was withdrawn. */
  readonly advertisement: StoredAdvertisement | undefined;
}
