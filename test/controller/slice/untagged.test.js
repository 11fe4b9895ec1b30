import { expect, it } from 'vitest';
import { flowsOf } from '../../../controller/handlers/ovs/flows.ts';
import { layoutOf } from '../../../controller/handlers/ovs/layout.ts';
import { federation, request } from '../../support/builders.js';
import { openStage } from '../support/stage.js';

it('tells handlers which ports are untagged, at both ends of a wire that says so at one', async () => {
  const domains = federation({ east: { edges: [{ untagged: true }] }, west: { edges: [{}] } }, [['east', 'west']]);
  domains[1].ports[1].untagged = true;
  const stage = await openStage(domains);
  const tasks = [];
  const record = async (task) => void tasks.push(task);
  stage.control({ setup: record, modify: record, teardown: record, probe: async () => ({ state: 'up' }) });
  const ends = { a: { port: 'urn:east#p0' }, b: { port: 'urn:west#p0', tags: 300 } };
  await stage.reaches(await stage.book(request(ends, [[['a', 'b']]])), 'active up');

  const layouts = tasks.map((task) => layoutOf(task, 'test'));
  const tags = Object.fromEntries(layouts.flatMap(({ trunks }) => trunks.map(({ port, tag = 'none' }) => [port, tag])));
  expect(tags).toEqual({ 'urn:east#p0': 'none', 'urn:east#p1': 'none', 'urn:west#p1': 'none', 'urn:west#p0': 300 });
  expect(flowsOf(layouts).filter((flow) => flow.includes('push_vlan'))).toHaveLength(1);
});
