import { plus } from '../../model/amounts.ts';
import { compareText } from '../../model/collections.ts';
import { localName } from '../../model/names.ts';
import type { Request, RequestNode } from '../../model/request.ts';
import { iri } from '../../ontology/terms.ts';
import type { FactStore } from '../sparql/fact-store.ts';
import { numberIn } from '../sparql/fields.ts';

/** The request with its settings, and with the disk that they take added to its machines. */
export function withSettings(request: Request, store: FactStore): Request {
  if (!store.terms.has(iri('sv:setting'))) return request;
  const records = [...store.records<'element' | 'name' | 'value' | 'extraDisk'>('request/settings')];
  const extraDisk = new Map<string, number>();
  const settings = records
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([id, stated]) =>
      (stated.element ?? []).map((element) => {
        extraDisk.set(element, plus('disk', extraDisk.get(element) ?? 0, numberIn(stated.extraDisk) ?? 0));
        return { element, name: stated.name?.[0] ?? localName(id), value: jsonOrText(stated.value?.[0] ?? '{}') };
      }),
    );
  return { ...request, nodes: request.nodes.map((node) => withDisk(node, extraDisk.get(node.id))), settings };
}

/** A VM needs the disk besides its own. A whole machine's disks are all its own, so they must only be large enough. */
function withDisk(node: RequestNode, extra = 0): RequestNode {
  if (extra === 0) return node;
  const own = node.size?.disk ?? 0;
  return {
    ...node,
    size: { ...node.size, disk: node.kind === 'vm' ? plus('disk', own, extra) : Math.max(own, extra) },
  };
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
