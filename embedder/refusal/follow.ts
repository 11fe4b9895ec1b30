import { compact } from '../../model/collections.ts';
import type { Suggestion } from '../../model/reason.ts';
import type { Request } from '../../model/request.ts';
import { parseTags } from '../../model/tags.ts';

/** New values for one element. A field that is present but undefined lifts that demand. */
type Change = Omit<Suggestion, 'message' | 'element' | 'splittable'> & { readonly splittable?: boolean };

/** The request as it would be if its author took the advice. */
export function follow(request: Request, suggestion: Suggestion): Request {
  return changed(request, suggestion.element, suggestion);
}

export function changed(request: Request, element: string, change: Change): Request {
  const tags = 'tags' in change && { tags: change.tags === undefined ? undefined : parseTags(change.tags) };
  const edit = <T extends { id: string }>(things: readonly T[], edited: (thing: T) => T): T[] =>
    things.map((thing) => (thing.id === element ? edited(thing) : thing));
  return {
    ...request,
    nodes: edit(request.nodes, (node) => ({
      ...node,
      ...('domain' in change && { domain: change.domain }),
      ...('host' in change && { host: change.host }),
      size: { ...node.size, ...compact({ cores: change.cores, memory: change.memory, disk: change.disk }) },
      group: node.group && {
        members: node.group.members.slice(0, change.count),
        splittable: change.splittable ?? node.group.splittable,
      },
    })),
    stitchPorts: edit(request.stitchPorts, (stitch) => ({ ...stitch, port: change.port ?? stitch.port, ...tags })),
    links: edit(request.links, (link) => ({
      ...link,
      bandwidth: change.bandwidth ?? link.bandwidth,
      constraints: {
        ...link.constraints,
        ...tags,
        ...('maxHops' in change && { maxHops: change.maxHops }),
        ...('maxLatency' in change && { maxLatency: change.maxLatency }),
      },
    })).map((link) =>
      change.sends === undefined
        ? link
        : {
            ...link,
            ends: link.ends.map((end) => (end.interface === element ? { ...end, sends: change.sends } : end)),
          },
    ),
  };
}
