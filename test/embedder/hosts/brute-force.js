// Tries every host for every member, with none of the embedder's shortcuts.
import { canServe } from '../../support/plan-rules/nodes.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Whether the request's nodes can be placed beside `others`, which are placed nodes. It ignores links. */
export function canPlace(domains, { nodes, affinities }, others = [], failed = new Set()) {
  const hosts = domains.flatMap(({ id: site, pools }) =>
    pools.flatMap(({ kind, hosts }) => hosts.map((host) => ({ ...host, site, kind }))),
  );
  const members = nodes.flatMap((node) => (node.group?.members ?? [0]).map(() => node));
  const chosen = [];

  function holds(host) {
    const own = members.filter((_, at) => chosen[at] === host);
    const held = others.filter((node) => node.host === host.id);
    const amountOf = (size, measure) => (measure === 'units' ? 1 : (size[measure] ?? 0));
    const hasRoom = ([measure, limit]) =>
      sum(
        [...own.map(({ size }) => size), ...held.map(({ charge }) => charge)].map((size) => amountOf(size, measure)),
      ) <= limit;
    const taken = held.flatMap(({ components = [] }) => components);
    const stock = (host.components ?? []).map((one) => ({
      ...one,
      count:
        one.count -
        sum(taken.filter(({ kind, model }) => kind === one.kind && model === one.model).map(({ count }) => count)),
    }));
    return (
      Object.entries(host.capacity).every(hasRoom) &&
      canServe(
        stock,
        own.flatMap(({ components = [] }) => components),
      )
    );
  }

  const suits = (node, host) =>
    node.kind === host.kind &&
    !failed.has(host.id) &&
    (node.domain ?? host.site) === host.site &&
    (node.host ?? host.id) === host.id &&
    (!node.hardwareType || host.hardwareTypes?.includes(node.hardwareType)) &&
    (node.kind === 'vm' ||
      Object.entries(node.size).every(([measure, amount]) => amount <= (host.unit[measure] ?? Infinity)));

  const whole = nodes
    .filter(({ group }) => group?.splittable === false)
    .map(({ id }) => ({ kind: 'together', nodes: [id] }));
  const keeps = ({ kind, by, nodes: ids }) => {
    const places = chosen.filter((_, at) => ids.includes(members[at].id)).map((host) => (by ? host.id : host.site));
    return kind === 'apart' ? new Set(places).size === places.length : new Set(places).size <= 1;
  };

  function placeFrom(at) {
    if (at === members.length) return true;
    return hosts.some((host) => {
      chosen.push(host);
      const works =
        suits(members[at], host) && holds(host) && [...affinities, ...whole].every(keeps) && placeFrom(at + 1);
      chosen.pop();
      return works;
    });
  }
  return placeFrom(0);
}
