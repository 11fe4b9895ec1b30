import { compareText } from '../../model/collections.ts';
import { type Denial, isDenial } from '../denial.ts';
import type { AdvertisementChange, DomainOwner, OwnerQuota, StoredAdvertisement, Token } from '../records.ts';
import type { Quota } from '../scheduler/quota.ts';
import type { Slice } from '../slice.ts';
import type { Journal } from './journal.ts';

/** Runs under the ledger's lock, once this server has caught up. It refuses, or gives the owners to remember. */
export type Veto = () => Denial | readonly DomainOwner[] | undefined;

export type Publication = { readonly affected: readonly Slice[] } | Denial;

export class Advertisements {
  constructor(private readonly journal: Journal) {}

  list(): StoredAdvertisement[] {
    return [...this.journal.view.settings.advertisement.values()];
  }

  get(name: string): StoredAdvertisement | undefined {
    return this.journal.view.settings.advertisement.get(name);
  }

  owners(): Iterable<DomainOwner> {
    return this.journal.view.settings['domain-owner'].values();
  }

  /** Publishes and withdraws, all in one write. */
  async apply(changes: readonly AdvertisementChange[], veto?: Veto): Promise<Publication> {
    const denial = await this.journal.write((draft) => {
      const owners = veto?.() ?? [];
      if (isDenial(owners)) return owners;
      for (const { name, advertisement } of changes) draft.set('advertisement', name, advertisement);
      for (const owner of owners) draft.set('domain-owner', owner.domain, owner);
      return undefined;
    });
    if (denial) return denial;
    await this.journal.review();
    return { affected: this.journal.view.affectedSlices() };
  }
}

export class Tokens {
  constructor(private readonly journal: Journal) {}

  add(token: Token): Promise<void> {
    return this.journal.write((draft) => draft.set('token', token.hash, token));
  }

  /** False if there is no token of that id. */
  revoke(id: string): Promise<boolean> {
    return this.journal.write((draft) => {
      const token = [...draft.view.settings.token.values()].find((candidate) => candidate.id === id);
      if (token) draft.set('token', token.hash, { ...token, revoked: token.revoked ?? draft.scheduler.now });
      return token !== undefined;
    });
  }

  async findByHash(hash: string): Promise<Token | undefined> {
    await this.journal.sync();
    const token = this.journal.view.settings.token.get(hash);
    return token?.revoked === undefined ? token : undefined;
  }

  /** Revoked tokens count, so that revoking the last does not open the server to all. */
  async everIssued(): Promise<boolean> {
    await this.journal.sync();
    return this.journal.view.settings.token.size > 0;
  }

  async list(): Promise<Token[]> {
    await this.journal.sync();
    return [...this.journal.view.settings.token.values()].sort((a, b) => a.created - b.created);
  }
}

export class Quotas {
  constructor(private readonly journal: Journal) {}

  /** Slices that are booked already are left alone. */
  async set(owner: string, quota: Quota | undefined): Promise<void> {
    await this.journal.write((draft) => draft.set('quota', owner, quota && { owner, quota }));
    await this.journal.review();
  }

  async list(): Promise<OwnerQuota[]> {
    await this.journal.sync();
    return [...this.journal.view.settings.quota.values()].sort((a, b) => compareText(a.owner, b.owner));
  }
}
