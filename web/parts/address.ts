import { useEffect, useState } from 'preact/hooks';
import { decoded } from '../text/names.ts';

/** Where the reader is, as `#/page/item`, so that a domain or a slice can be linked to. */
export interface Address {
  readonly page: string;
  readonly item?: string;
}

export const addressOf = (page: string, item?: string): string =>
  item === undefined ? `#/${page}` : `#/${page}/${encodeURIComponent(item)}`;

/** Moving through a list leaves no trail in the history. */
export const select = (page: string, item?: string): void => location.replace(addressOf(page, item));

export function useAddress(): Address {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    update();
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  const [, page = '', item] = hash.split('/');
  return { page, item: item && decoded(item) };
}
