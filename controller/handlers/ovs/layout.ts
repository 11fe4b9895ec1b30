import { isIP } from 'node:net';
import { addressesOf } from '../../../model/addresses.ts';
import { digest } from '../../../model/digest.ts';
import type { Label, Task } from '../../../model/task.ts';
import { HandlerError } from '../handler.ts';

/** Where one task is on this machine. Every name is a digest, so no user's text reaches a command. */
export interface Layout {
  /** That of its node or its domain. In a domain of several switches, each trunk names its own. */
  readonly bridge: string;
  /** A node's network namespace. */
  readonly namespace?: string;
  readonly trunks: readonly Trunk[];
  readonly accesses: readonly Access[];
  /** Each lists networks that the task joins into one. */
  readonly joins: readonly (readonly string[])[];
}

/** A tag on one end of a wire, which is a veth pair. */
export interface Trunk {
  readonly port: string;
  readonly bridge?: string;
  readonly device: string;
  readonly farDevice: string;
  /** Absent on an untagged port. */
  readonly tag?: number;
  readonly network: string;
}

/** A node's interface: a veth pair from the bridge into the node's namespace, untagged. */
export interface Access {
  readonly id: string;
  readonly device: string;
  readonly innerDevice: string;
  readonly mac: string;
  /** In CIDR form. */
  readonly addresses: readonly string[];
  readonly network: string;
}

/** Throws a permanent error for a task that Linux would refuse. */
export function layoutOf({ key, slice, step, node, produces, consumes }: Task, prefix: string): Layout {
  if (step.kind !== 'node' && step.kind !== 'circuit')
    refuse(`Open vSwitch makes nodes and circuits, and no ${step.kind}`);
  const labels = [...produces, ...consumes];
  // A pre-built VLAN is the one network that slices share.
  const networkOf = ({ label, tag, prebuilt }: Label): string =>
    digest(prebuilt ? [step.domain, tag] : [step.domain, slice, label], 16);
  const trunks = labels.flatMap((label) =>
    label.ports.map(({ port, peer = '', device: onSwitch, untagged }) => {
      const wire = `w${digest([port, peer].sort(), 13)}`;
      const [device, farDevice] = port < peer ? [`${wire}a`, `${wire}b`] : [`${wire}b`, `${wire}a`];
      return {
        port,
        bridge: onSwitch && bridgeOf(onSwitch),
        device,
        farDevice,
        tag: untagged ? undefined : checkedTag(label.tag),
        network: networkOf(label),
      };
    }),
  );
  const accesses = (node?.interfaces ?? []).map(({ id, link, mac, address, netmask, ipv6 }) => ({
    id,
    // An interface that changes in any way is another device.
    device: `n${digest([key, id, mac, address, netmask, ...(ipv6 ? [ipv6.address, ipv6.netmask] : [])], 14)}`,
    innerDevice: `eth-${digest([id], 8)}`,
    mac: checkedMac(mac),
    addresses: addressesOf({ address, netmask, ipv6 }).map((one) => cidr(one.address, one.netmask)),
    network: digest([key, link], 16),
  }));
  const joins = node
    ? node.interfaces.map(({ link }) => [
        digest([key, link], 16),
        ...labels.filter((label) => label.link === link).map(networkOf),
      ])
    : [labels.map(networkOf)];
  const namespace = node && `${prefix}-${digest([key], 16)}`;
  const bridge = node?.device ? bridgeOf(node.device) : (trunks[0]?.bridge ?? bridgeOf(step.domain));
  return { bridge, namespace, trunks, accesses, joins };
}

const bridgeOf = (domainOrSwitch: string | undefined): string => `d${digest([domainOrSwitch], 14)}`;

/** The layout's part on each bridge. Every part has all the joins, since a network may span the bridges. */
export function byBridge(layout: Layout): Layout[] {
  const homeOf = ({ bridge = layout.bridge }: Trunk): string => bridge;
  return [...new Set([layout.bridge, ...layout.trunks.map(homeOf)])].map((bridge) => ({
    bridge,
    trunks: layout.trunks.filter((trunk) => homeOf(trunk) === bridge),
    accesses: bridge === layout.bridge ? layout.accesses : [],
    joins: layout.joins,
  }));
}

function refuse(problem: string): never {
  throw new HandlerError(problem, { permanent: true });
}

function checkedTag(tag: number): number {
  return Number.isInteger(tag) && tag >= 1 && tag <= 4094 ? tag : refuse(`${tag} is not a VLAN tag`);
}

function checkedMac(mac: string): string {
  const isUnicast = /^[\da-f][02468ace](:[\da-f]{2}){5}$/i.test(mac) && /[^0:]/.test(mac);
  return isUnicast ? mac : refuse(`${mac} is not a unicast MAC address`);
}

function cidr(address: string, netmask: string | undefined): string {
  const version = address.includes('%') ? 0 : isIP(address);
  if (version === 0) refuse(`${address} is not an IP address`);
  if (netmask === undefined) return `${address}/${version === 4 ? 24 : 64}`;
  if (/^\d+$/.test(netmask) && Number(netmask) <= (version === 4 ? 32 : 128)) return `${address}/${Number(netmask)}`;
  const bits = netmask
    .split('.')
    .map((octet) => Number(octet).toString(2).padStart(8, '0'))
    .join('');
  if (isIP(netmask) !== 4 || bits.includes('01')) refuse(`${netmask} is not a netmask`);
  return `${address}/${bits.lastIndexOf('1') + 1}`;
}
