import { literal } from '../../ontology/graph-builder.ts';
import { iri } from '../../ontology/terms.ts';
import { childrenOf, textOf, type XmlElement } from '../../ontology/xml.ts';
import { type GushDocument, gushId } from './document.ts';

const BARRIERS = ['barrier_block', 'barrier'];

/** The ids of the processes and barriers of an experiment. Barrier blocks of one name are one barrier. */
export function readExecution(
  experiment: XmlElement,
  components: ReadonlyMap<string, string>,
  document: GushDocument,
): string[] {
  const execution = document.holding(
    document.one(document.holding(experiment, 'execution'), 'execution'),
    'component_block',
  );
  const componentBlocks = [...document.byName(childrenOf(execution))].map(([name, element]) => {
    document.holding(element, 'component', 'process_block', ...BARRIERS);
    const on = document.lookUp(document.one(element, 'component'), components, 'component');
    const blocks = document.byName(childrenOf(element).filter(({ local }) => local !== 'component'));
    return {
      on,
      blocks: [...blocks].map(([own, block]) => ({ name: own, block, ids: idsOf(name, own, block, document) })),
    };
  });
  const all = componentBlocks.flatMap(({ blocks }) => blocks);
  // A predecessor is looked for among its own component's blocks, then among barriers, then anywhere.
  const barriersLast = all.toSorted((a, b) => Number(isBarrier(a.block)) - Number(isBarrier(b.block)));
  const anywhere = new Map(barriersLast.map(({ name, ids }) => [name, ids]));

  for (const { on, blocks } of componentBlocks) {
    const nearby = new Map([...anywhere, ...blocks.map(({ name, ids }) => [name, ids] as const)]);
    for (const { block, ids } of blocks) {
      const after = childrenOf(block, 'predecessor').flatMap((name) =>
        document.lookUp(name, nearby, 'block').slice(-1),
      );
      if (isBarrier(block)) {
        document.describe(ids[0] as string, document.holding(block, 'predecessor', 'max'), {
          'rdf:type': iri('sv:Barrier'),
          'sv:on': on,
          'sv:waitsFor': after,
          'sv:quorum': document.count(block, 'max'),
        });
      }
      for (const [index, process] of childrenOf(block, 'process').entries())
        readProcess(ids[index] as string, process, on, index === 0 ? after : ids.slice(index - 1, index), document);
    }
  }
  return [...new Set(all.flatMap(({ ids }) => ids))];
}

const isBarrier = ({ local }: XmlElement): boolean => BARRIERS.includes(local);

/** Of a barrier, or of a block's processes, which run in the order written. */
function idsOf(componentBlock: string, name: string, block: XmlElement, document: GushDocument): string[] {
  if (isBarrier(block)) return [gushId('barrier', name)];
  const processes = document.byName(childrenOf(document.holding(block, 'process', 'predecessor'), 'process'));
  if (processes.size === 0) throw document.fault(block, '<process_block> has no <process>');
  return [...processes.keys()].map((process) => gushId(componentBlock, name, process));
}

function readProcess(
  id: string,
  process: XmlElement,
  on: string,
  after: readonly string[],
  document: GushDocument,
): void {
  const cmdline = document.optional(document.holding(process, 'path', 'cmdline', 'cwd'), 'cmdline');
  const args = childrenOf(cmdline && document.holding(cmdline, 'arg')).map((arg) => textOf(document.holding(arg)));
  const command = [document.required(process, 'path'), ...args].reduceRight(
    (rest, word, index) =>
      document.graph.describe(`${id}/command/${index}`, { 'rdf:first': literal(word), 'rdf:rest': rest }),
    iri('rdf:nil'),
  );
  document.describe(id, process, {
    'rdf:type': iri('sv:Process'),
    'sv:on': on,
    'sv:command': command,
    'sv:directory': literal(document.value(process, 'cwd')),
    'sv:waitsFor': after,
  });
}
