import { expect, it } from 'vitest';
import { deploy, writeConfig } from '../controller/support/deployment.js';
import { asWebService, memoryProvider } from '../controller/support/provider.js';
import {
  button,
  describeWithChromium,
  download,
  labelsOf,
  openConsole,
  region,
  sample,
  serveFixtures,
  soon,
  textOf,
} from './support/browser.js';

const HOUR = 3_600_000;
const withTerm = (name, term) => JSON.stringify({ ...JSON.parse(sample(name)), ...term });
const rowsOf = (page) =>
  soon(async () =>
    (await page.getByRole('listbox').getByRole('option').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim()),
  );

describeWithChromium('the slices page', () => {
  it('shows bookings on the timeline as they happen, with their history', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/slices');
    await textOf(region(page, 'Slices')).toContain('Nothing is booked.');
    await server.call('POST', '/v1/slices?ticket=true', withTerm('dumbbell', { duration: '6h' }));
    await rowsOf(page).toEqual(['dumbbell local ticketed']);
    const start = new Date(Date.now() + 6 * HOUR).toISOString();
    const { json: next } = await server.call('POST', '/v1/slices', withTerm('circuit', { start, duration: '12h' }));
    await rowsOf(page).toEqual(['circuit local reserved', 'dumbbell local ticketed']);
    const [later, sooner] = await Promise.all((await page.locator('.bar').all()).map((bar) => bar.boundingBox()));
    expect(later.width / sooner.width).toBeCloseTo(2, 1);
    expect(Math.abs(later.x - sooner.x - sooner.width)).toBeLessThan(3);

    await page.getByRole('option', { name: 'dumbbell' }).click();
    await button(page, 'Redeem').click();
    await rowsOf(page).toContain('dumbbell local active');
    await button(page, 'Extend a day').click();
    await textOf(page.getByRole('alert')).toContain(next.term.start);
    await server.call('DELETE', `/v1/slices/${next.id}`);
    await button(page, 'Extend a day').click();
    await textOf(region(page, 'History')).toMatch(/renew active .* redeem reserved .* book ticketed/);
    expect(await download(region(page, 'Slice'), 'RSpec')).toEqual({
      name: 'manifest.xml',
      text: expect.stringContaining('type="manifest"'),
    });

    await button(page, 'Close…').click();
    await button(page, 'Close it').click();
    await rowsOf(page).toContain('dumbbell local closed');
    await page.reload();
    await textOf(region(page, 'Slices')).toContain('Nothing is booked.');
    await page.getByLabel('Finished too').check();
    await rowsOf(page).toHaveLength(2);
  });

  it("shows a controller's progress, its faults and the tag that it really chose on the workflow", async () => {
    let isDown = true;
    const { handler } = memoryProvider({
      before(action, { step }) {
        if (isDown && action === 'setup' && step.domain.endsWith('#coastal'))
          throw new Error('the switch is rebooting');
      },
      choose: ({ tag }) => ({ tag: tag + 7 }),
    });
    const config = writeConfig({ attempts: 10_000, handlers: [{ type: 'webhook', url: await asWebService(handler) }] });
    const server = await deploy(['--controller', config]);
    const page = await openConsole(server, `#/slices/${(await server.book('dumbbell')).id}`);
    await textOf(region(page, 'Workflow')).toContain('5 of 6 steps up');
    await labelsOf(page, 'Graph of the workflow', '.busy, .bad').toEqual([
      expect.stringContaining('coastal\nwire: 107'),
    ]);
    await textOf(region(page, 'Slice')).toMatch(/provisioning: setting up.*wire at coastal: .*the switch is rebooting/);

    isDown = false;
    await labelsOf(page, 'Graph of the workflow', '.good').toHaveLength(6);
    await labelsOf(page, 'Map of the route', '.route').toEqual(['107', '107', '107', '307', '307']);
    await textOf(region(page, 'Slice')).toContain('provisioning: up');
  });

  it('catches up on what happened while the stream was down', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/slices');
    await page.route('**/v1/events', (route) => route.abort());
    await page.reload();
    await textOf(page.getByRole('banner')).toContain('Reconnecting');
    await textOf(region(page, 'Slices')).toContain('Nothing is booked.');
    await server.call('POST', '/v1/slices', sample('dumbbell'));
    await page.unroute('**/v1/events');
    await rowsOf(page).toEqual(['dumbbell local active']);
  });

  it("asks for a token, shows only its owner's slices, and locks again when it is revoked", async () => {
    const server = await serveFixtures();
    const [one, other] = [await server.caller('one', 'user'), await server.caller('other', 'user')];
    const foreign = (await other('POST', '/v1/slices', sample('circuit'))).json;
    const page = await openConsole(server, `#/slices/${foreign.id}`);
    const signIn = async (token) => {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    };
    await signIn('wrong');
    await textOf(page.getByRole('alert')).toContain('unknown or has been revoked');
    await signIn(` ${one.token} `);
    await textOf(page.getByRole('alert')).toContain(foreign.id);
    await one('POST', '/v1/slices', sample('dumbbell'));
    await rowsOf(page).toEqual(['dumbbell one active']);

    await button(page, 'Sign out').click();
    await signIn(other.token);
    await rowsOf(page).toEqual(['circuit other active']);
    const extend = await button(page, 'Extend a day').elementHandle();
    await server.service.broker.tokens.revoke(other.id);
    // A refresh may meet the revocation first and take the button away, so the click does not wait for it.
    await extend.evaluate((element) => element.click());
    await textOf(page.getByRole('alert')).toContain('unknown or has been revoked');
  });
});
