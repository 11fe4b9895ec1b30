import { expect, it } from 'vitest';
import { DAY, linkOf, networkOf, RING, requestOf } from '../../service/support/networks.js';
import { selvedge } from '../../support/server.js';
import { running } from '../support/running.js';

it('plans maintenance, and shows impact and availability, through the commands', async () => {
  const { url, call } = await running({ ads: [networkOf(RING)] });
  const run = async (line, input) => (await selvedge([...line.split(' '), '--server', url], { input })).stdout;
  const { content } = requestOf(linkOf('a', 'spur'), { end: Date.now() + 9 * DAY });
  const { json: slice } = await call('POST', '/v1/slices', content);

  expect(await run('impact near')).toMatch(new RegExp(`1 slice: 1 rerouted.*${slice.id} +local +rerouted`, 's'));
  const { json: impact } = await call('POST', '/v1/impact', JSON.stringify({ elements: 'near' }));
  expect(impact.slices).toMatchObject([{ id: slice.id, effect: 'rerouted' }]);
  expect(await run('impact')).toMatch(/spur#spur +domain +1/);
  const [, id] = /^Window (\S+).* down$/ms.exec(await run('maintenance add spur --start 2d --for 4h --message Fibre'));
  expect(await run('maintenance list')).toMatch(/spur#spur .* 1 down +Fibre/);
  expect(await run('availability -', content)).toMatch(/cannot be had.*9 Gbit\/s +to-customer: 101-199/s);

  const { json: told } = await call('GET', `/v1/slices/${slice.id}`);
  expect(told.maintenance).toMatchObject([{ id, effect: 'down', message: 'Fibre' }]);
  expect(told.reasons[0]).toMatchObject({ code: 'maintenance', message: expect.stringContaining('will be down') });
  expect(await run(`maintenance remove ${id}`)).toContain('Removed');
  expect((await call('GET', `/v1/slices/${slice.id}/history`)).json.events.at(-1).detail).toContain('called off');
  expect((await call('DELETE', `/v1/maintenance/${id}`)).status).toBe(404);
});
