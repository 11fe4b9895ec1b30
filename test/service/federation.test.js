import { describe, expect, it } from 'vitest';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { Federation } from '../../service/federation.ts';
import { runTask } from '../../service/work/tasks.ts';
import { domainId, site, turtle } from '../api/support/documents.js';
import { running } from '../api/support/running.js';

/** A ring of domains in the short form, each with a blank pool and one link that leads nowhere. */
function ring(count, tags = '100-199') {
  const domain = (n) => `
    <#d${n}> a sv:Domain ; topology:hasInterface <#d${n}-next>, <#d${n}-last>, <#d${n}-out> ;
      sv:pool [ domain:hasResourceType compute:VM ; collections:size 4 ] .
    <#d${n}-next> topology:linkTo <#d${(n + 1) % count}-last> ; sv:tags "${tags}" .
    <#d${n}-last> topology:linkTo <#d${(n + count - 1) % count}-next> .
    <#d${n}-out> topology:linkTo <urn:example:nowhere> ; topology:hasName "dé\\t\\"${n}"@fr .`;
  return turtle(Array.from({ length: count }, (_, n) => domain(n)).join(''));
}
const LARGE = ring(400);

/** A federation whose "worker" copies what crosses, as a thread would, and notes its tasks. */
function watched() {
  const [rules, tasks] = [loadRules(), []];
  const federation = new Federation(rules, async (name, input) => {
    tasks.push(name);
    return structuredClone(await runTask(name, structuredClone(input), { rules }));
  });
  const prepare = async (name, content) =>
    federation.prepare(new Map([[name, await federation.read(name, { name, content })]]));
  return { knowledge: federation.knowledge, tasks, prepare };
}

describe('an advertisement', () => {
  it('goes to a worker only if it is large, or continues one that is', async () => {
    const { tasks, prepare } = watched();
    (await prepare('east', site('east', 'west')))().commit();
    expect(tasks).toEqual([]);
    (await prepare('ring', LARGE))().commit();
    expect(tasks.splice(0)).toEqual(['readAdvertisement', 'extract']);
    const continued = (await prepare('more', turtle('<ring#d7-next> layer:bandwidth 5 .')))();
    expect(tasks).toEqual(['extract']);
    expect(continued.extracted.flatMap(({ ports }) => ports.flatMap(({ bandwidth }) => bandwidth ?? []))).toEqual([5]);
  });

  it('takes in what was committed while it was being extracted', async () => {
    const { knowledge, prepare } = watched();
    const [east, rival] = [await prepare('east', site('east', 'west')), await prepare('rival', site('east', 'x'))];
    (await prepare('more', turtle(`<${domainId('east')}> sv:acceptsLabels false .`)))().commit();
    east().commit();
    expect(knowledge.domains).toMatchObject([{ id: domainId('east'), acceptsLabels: false }]);
    expect(rival().reasons.map(({ code }) => code)).toEqual(['duplicate-domain']);
  });

  it('is validated, published and refused alike in a worker and without', async () => {
    const outcomes = async (workers) => {
      const { call, service } = await running({ ads: null, workers });
      const answers = [
        await call('POST', '/v1/validate', LARGE),
        await call('PUT', '/v1/advertisements/ring', LARGE),
        await call('PUT', '/v1/advertisements/ring', ring(400, 'many')),
        await call('PUT', '/v1/advertisements/ring', LARGE.slice(0, -9)),
      ];
      expect(answers.map(({ status }) => status)).toEqual([200, 201, 422, 400]);
      const { knowledge } = service.federation;
      const triples = knowledge.description('ring').graph.map(({ subject, object }) => `${subject.id} ${object.id}`);
      return JSON.stringify([answers.map(({ json }) => json), knowledge.domains, triples]);
    };
    expect(await outcomes(true)).toBe(await outcomes(false));
  }, 120_000);
});
