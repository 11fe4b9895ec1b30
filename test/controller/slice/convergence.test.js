import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../../service/caller.ts';
import { idOf, request } from '../../support/builders.js';
import { checkPlan } from '../../support/plan-checker.js';
import { memoryProvider } from '../support/provider.js';
import { dumbbell, eventually, openStage, twoRoutes } from '../support/stage.js';

const [a, b, c] = [{ in: 'east' }, { in: 'west' }, { in: 'north' }];
const SHAPES = [
  dumbbell(),
  request({ a, b, c }, [[['a', 'b', 'c']]]),
  request({ a, b: { ...b, after: ['c'] }, c }, [[['a', 'b']], [['b', 'c']]]),
  request({ a: { ...a, after: ['c'] }, c: { in: 'north', count: 2 } }, [[['a', 'c']]]),
];
const ELEMENTS = ['urn:transit', 'urn:exchange#p1', 'urn:far2'];

const happening = fc.oneof(
  fc.tuple(fc.constant('modify'), fc.constantFrom(...SHAPES)),
  fc.tuple(fc.constantFrom('mark', 'clear'), fc.constantFrom(...ELEMENTS)),
  fc.tuple(fc.constant('operate'), fc.constantFrom('start', 'stop', 'restart')),
  fc.tuple(fc.constantFrom('renew', 'lose a node', 'change controllers', 'fault')),
);
/** Each happening comes after some more calls of the handler, so most strike in the midst of a pass. */
const histories = fc.array(fc.tuple(fc.nat(5), happening), { minLength: 4, maxLength: 12 });

it('whatever happens meanwhile, providers end up holding exactly the plan, and then nothing', async () => {
  await fc.assert(
    fc.asyncProperty(histories, async (history) => {
      const { broker, provisioning, progress, book, control, reaches } = await openStage();
      let [calls, faults] = [0, 0];
      const disturb = async () => {
        calls++;
        await new Promise(setImmediate);
        if (faults > 0 && calls % 3 === 0 && faults--) throw new Error('a passing fault');
      };
      const choose = ({ tag, allowed }) => ({ tag: calls % 2 === 0 ? tag : Number(allowed.match(/\d+$/)) });
      const provider = memoryProvider({ before: disturb, after: disturb, choose });
      const start = () => control(provider.handler, { attempts: 100, probeSeconds: 0.05 });
      let controller = start();
      const id = await book();
      const acts = {
        modify: (wanted) => broker.modify(id, { request: wanted, document: '', basedOn: '' }),
        mark: (element) => provisioning.markFailed(LOCAL_OPERATOR, { element }),
        clear: (element) => broker.provisioning.clearFailed(element),
        operate: (operation) => provisioning.operate(LOCAL_OPERATOR, id, operation),
        renew: () => broker.renew(id, { end: Date.now() + 1e8 }),
        'lose a node': () => provisioning.markFailed(LOCAL_OPERATOR, { element: idOf('a'), slice: id }),
        async 'change controllers'() {
          await controller.stop();
          controller = start();
        },
        fault() {
          faults += 3;
        },
      };
      for (const [wait, [name, argument]] of history) {
        const until = calls + wait;
        for (let turn = 0; turn < 100 && calls < until; turn++) await new Promise(setImmediate);
        await acts[name](argument);
      }
      await acts.operate('start');

      const tagsOf = (labels) => labels.map(({ label, tag }) => `${label}=${tag}`).sort();
      await eventually(async () => {
        const { plan, reasons } = await broker.get(id);
        const all = plan.workflow.steps.flatMap(({ produces, consumes }) => [...consumes, ...produces]);
        const booked = new Map(all.filter(({ planned }) => planned).map(({ label, planned }) => [label, planned]));
        const wanted = plan.workflow.steps.map(({ id, domain, produces, consumes }) =>
          [
            id,
            domain,
            tagsOf([...produces, ...consumes].map(({ label }) => ({ label, tag: booked.get(label) }))),
          ].join(),
        );
        const held = [...provider.things.values()].map(({ task: { step, consumes }, labels }) =>
          [
            step.id,
            step.domain,
            tagsOf([...consumes, ...Object.entries(labels).map(([label, { tag }]) => ({ label, tag }))]),
          ].join(),
        );
        const { state } = await progress(id);
        return {
          state,
          reasons,
          missing: wanted.filter((one) => !held.includes(one)),
          surplus: held.length - wanted.length,
        };
      }).toEqual({ state: 'up', reasons: [], missing: [], surplus: 0 });
      const slice = await broker.get(id);
      expect(checkPlan(twoRoutes(), slice.request, slice.plan)).toEqual([]);

      await broker.close(id);
      await reaches(id, 'closed down');
      expect(provider.things.size).toBe(0);
      await controller.stop();
      await broker.stop();
    }),
    { seed: 7, numRuns: 25, endOnFailure: true },
  );
});
