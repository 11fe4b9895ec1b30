/** An IP address, never in CIDR form. The netmask of an IPv6 address is its prefix length, such as `64`. */
export interface Address {
  readonly address: string;
  readonly netmask?: string;
}

/** An interface's address, of either version. If it has one of each, `address` is the IPv4 one. */
export type Addressed<One extends Address = Address> = Partial<One> & { readonly ipv6?: One };

export function addressesOf<One extends Address>(end: Addressed<One>): One[] {
  return [end, end.ipv6].filter((one): one is One => one?.address !== undefined);
}

/** The other way round. The IPv4 address comes first. */
export function addressed<One extends Address>([first, ipv6]: readonly One[]): Addressed<One> {
  return { ...first, ...(ipv6 && { ipv6 }) } as Addressed<One>;
}
