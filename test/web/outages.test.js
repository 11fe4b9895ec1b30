import { expect, it } from 'vitest';
import {
  button,
  describeWithChromium,
  drawn,
  goTo,
  labelsOf,
  openConsole,
  region,
  sample,
  serveFixtures,
  signIn,
  soon,
  textOf,
} from './support/browser.js';

const federationAt = (name) => `#/federation/${encodeURIComponent(`https://${name}.example/network#${name}`)}`;

describeWithChromium('taking something out of service', () => {
  it('shows the impact of a failure before it is confirmed, and the failure until it is cleared', async () => {
    const server = await serveFixtures();
    await server.call('POST', '/v1/slices', sample('dumbbell'));
    await server.call('POST', '/v1/slices', sample('backup'));
    const page = await openConsole(server, federationAt('coastal'));
    await button(page, 'Take coastal out of service').click();
    await page.getByLabel('How').selectOption('failures');
    await textOf(region(page, 'Impact')).toMatch(/rerouted dumbbell local backup backup local/);
    expect((await server.call('GET', '/v1/failures')).json.failures).toEqual([]);

    await page.getByLabel('Message').fill('a digger');
    await button(page, 'Mark it failed').click();
    await labelsOf(page, 'Map of', 'node.failed').toEqual(['coastal']);
    await textOf(region(page, 'Out of service')).toMatch(/failed coastal since .* a digger/);
    await goTo(page, 'Slices');
    await page.getByRole('list', { name: 'Out of service' }).getByRole('img', { name: 'since' }).waitFor();
    await goTo(page, 'Federation');
    await button(page, 'Clear').click();
    await labelsOf(page, 'Map of', 'node.failed').toEqual([]);
  });

  it("schedules a port's maintenance, which a user sees but cannot call off", async () => {
    const server = await serveFixtures();
    const [operator, user] = [await server.caller('admin', 'operator'), await server.caller('alice', 'user')];
    await user('POST', '/v1/slices', sample('dumbbell').replace('summit', 'delta'));
    const page = await openConsole(server, federationAt('delta'));
    await signIn(page, operator.token);
    await button(page, 'Take delta:to-exchange out of service').click();
    await textOf(region(page, 'Impact')).toContain('1 slice will be down. lost dumbbell alice');
    await button(page, 'Schedule it').click();
    await soon(async () => (await drawn(page, 'Map of', 'edge.maintenance-due')).map(({ ends }) => ends)).toEqual([
      ['delta', 'exchange'],
    ]);

    await button(page, 'Sign out').click();
    await signIn(page, user.token);
    await textOf(region(page, 'Out of service')).toContain('maintenance due delta:to-exchange');
    await page.getByRole('option', { name: 'delta' }).click();
    await region(page, 'delta').waitFor();
    expect(await page.getByRole('button', { name: /Call off|out of service/ }).count()).toBe(0);
    await goTo(page, 'Slices');
    await page.getByRole('list', { name: 'Out of service' }).getByRole('img').waitFor();
    await page.getByRole('option', { name: 'dumbbell' }).click();
    await textOf(region(page, 'Slice')).toContain('maintenance');
  });
});
