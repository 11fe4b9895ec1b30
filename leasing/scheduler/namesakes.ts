import type { Substrate } from '../../embedder/substrate.ts';
import type { Plan } from '../../model/plan.ts';
import type { Request } from '../../model/request.ts';
import { elementsUsedBy } from './outages.ts';

/**
 * A name that meant one thing at booking may mean several once more is advertised. The slice must still be repaired, so
 * this gives its request with the IRI of the one that its plan uses. A name that it avoids stands for them all.
 */
export function withoutNamesakes(substrate: Substrate, request: Request, plan: Plan): Request {
  const used = elementsUsedBy(plan);
  const places = (name: string, kinds?: readonly ('domain' | 'port')[]): string[] =>
    used.has(name) ? [name] : substrate.directory.candidates(name, kinds).map(({ id }) => id);
  const meant = (name: string, candidates: readonly string[]): string => {
    const [only, other] = candidates.length > 1 ? candidates.filter((id) => used.has(id)) : [];
    return only !== undefined && other === undefined ? only : name;
  };
  const every = (name: string, candidates: readonly string[]): readonly string[] =>
    candidates.length > 1 ? candidates : [name];
  const stop = (name: string): string => meant(name, places(name));
  const port = <T extends { readonly port: string }>(end: T): T => ({
    ...end,
    port: meant(end.port, places(end.port, ['port'])),
  });
  const hosts = (name: string): string[] => substrate.hosts.named(name).map(({ advertised }) => advertised.id);
  return {
    ...request,
    stitchPorts: request.stitchPorts.map(port),
    nodes: request.nodes.map(({ domain, host, avoid, ...node }) => ({
      ...node,
      domain: domain && meant(domain, places(domain, ['domain'])),
      host: host && meant(host, hosts(host)),
      avoid: avoid?.flatMap((name) => every(name, places(name, ['domain']))),
    })),
    links: request.links.map(({ constraints, ...link }) => ({
      ...link,
      constraints: {
        ...constraints,
        via: constraints.via?.map(stop),
        route: constraints.route?.map(stop),
        avoid: constraints.avoid?.flatMap((name) => every(name, places(name))),
        portTags: constraints.portTags?.map(port),
      },
    })),
  };
}
