import { expect, it } from 'vitest';
import { deploy, writeConfig } from '../controller/support/deployment.js';
import { asWebService, memoryProvider } from '../controller/support/provider.js';
import {
  button,
  describeWithChromium,
  download,
  goTo,
  labelsOf,
  openConsole,
  paste,
  region,
  sample,
  serveFixtures,
  signIn,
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
    await textOf(page.getByRole('alert')).toMatch(/\w{3} \d+, \d{4}, \d\d:\d\d /);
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
    await textOf(region(page, 'From the providers')).toContain('left at harbor madeBy memory');
  });

  it('says when a handler answers with a tag that is taken', async () => {
    const { handler } = memoryProvider({ choose: ({ tag }) => ({ tag: tag - (tag % 100) }) });
    const config = writeConfig({ attempts: 10_000, handlers: [{ type: 'webhook', url: await asWebService(handler) }] });
    const server = await deploy(['--controller', config]);
    await server.reaches((await server.book('dumbbell')).id, 'active up');
    const page = await openConsole(server, `#/slices/${(await server.book('dumbbell')).id}`);
    await textOf(region(page, 'Slice')).toContain('wire at harbor-rack: it chose tag 100, which is not among 101-');
  });

  it('finds slices by words in any order, and closes only the one that is listed, saying whose it is', async () => {
    const server = await serveFixtures();
    const [alice, bob] = [await server.caller('alice', 'user'), await server.caller('bob', 'user')];
    for (const call of [alice, bob]) await call('POST', '/v1/slices', withTerm('dumbbell', { id: '#exp-20' }));
    const page = await openConsole(server, '#/slices');
    await signIn(page, (await server.caller('admin', 'operator')).token);
    await page.getByRole('option', { name: 'bob' }).click();
    await textOf(region(page, 'Slice')).toContain('bob');
    await page.getByLabel('Find a slice').fill('alice exp-20');
    await rowsOf(page).toEqual(['exp-20 alice active']);
    expect(await button(page, 'Close…').count()).toBe(0);

    await page.getByRole('option', { name: 'alice' }).click();
    await button(page, 'Close…').click();
    await textOf(page.getByRole('dialog')).toContain('Close alice’s exp-20?');
    await button(page, 'Close it').click();
    await page.getByLabel('Find a slice').fill('');
    await rowsOf(page).toEqual(['exp-20 bob active', 'exp-20 alice closed']);
  });

  it('extends once for a double click, sets any end, and shows each result while the stream is down', async () => {
    const server = await serveFixtures();
    const { id, term } = (await server.call('POST', '/v1/slices', sample('dumbbell'))).json;
    const endOf = async () => Date.parse((await server.call('GET', `/v1/slices/${id}`)).json.term.end);
    const page = await openConsole(server, `#/slices/${id}`, { timezoneId: 'Asia/Tokyo' });
    await page.route('**/v1/events', (route) => route.abort());
    await page.reload();
    await button(page, 'Extend a day').dblclick({ delay: 100 });
    await textOf(region(page, 'History')).toContain('renew');
    expect(await endOf()).toBe(Date.parse(term.end) + 24 * HOUR);

    await button(page, 'Set the end…').click();
    await page.getByLabel('End', { exact: true }).fill('2090-03-01T09:30');
    await button(page, 'Set it').click();
    await textOf(region(page, 'Slice')).toContain('Mar 1, 2090, 09:30');
    expect(await endOf()).toBe(Date.parse('2090-03-01T00:30:00Z'));
    expect(await region(page, 'History').innerText()).not.toContain('2090-03-01T');

    await button(page, 'Close…').click();
    await button(page, 'Close it').click();
    await rowsOf(page).toEqual(['dumbbell local closed']);
  });

  it("keeps a closed reservation's dates, and shows them and the owner on a phone", async () => {
    const server = await serveFixtures();
    const { id } = (await server.call('POST', '/v1/slices', withTerm('circuit', { start: '2090-06-10T12:00:00Z' })))
      .json;
    const page = await openConsole(server, `#/slices/${id}`, { viewport: { width: 390, height: 800 } });
    await button(page, 'Close…').click();
    await button(page, 'Close it').click();
    await rowsOf(page).toEqual([expect.stringMatching(/^circuit local closed Jun 10, 2090/)]);
    for (const text of ['local', 'Jun 10']) {
      const { x, width } = await page.getByRole('option').getByText(text).boundingBox();
      expect([x > 0, width > 20, x + width < 390]).toEqual([true, true, true]);
    }
  });

  it('previews a modification, and applies only what it has shown', async () => {
    const server = await serveFixtures();
    const { id, revision } = (await server.call('POST', '/v1/slices', sample('cluster'))).json;
    const read = async () => (await server.call('GET', `/v1/slices/${id}`)).json;
    const page = await openConsole(server, `#/slices/${id}`);
    await button(page, 'Modify…').click();
    await page.getByLabel('Bandwidth of lan').fill('fast');
    await textOf(region(page, 'Preview')).toContain('unreadable-value');
    expect(await button(page, 'Apply the change').isEnabled()).toBe(false);

    await page.getByLabel('Bandwidth of lan').fill('2 Gbit/s');
    await page.getByLabel('Members of workers').fill('9');
    await page.getByLabel('Remove data').check();
    await textOf(region(page, 'Preview')).toMatch(
      /removed data .*changed lan bandwidth: .* → 2 Gbit\/s.*added workers\/8/,
    );
    expect((await read()).revision).toBe(revision);
    await button(page, 'Apply the change').click();
    await textOf(region(page, 'Links and nodes')).toMatch(/lan 2 Gbit\/s.*workers ×9/);
    expect((await read()).nodes).toHaveLength(10);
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
    await signIn(page, 'wrong');
    await textOf(page.getByRole('alert')).toContain('unknown or has been revoked');
    await signIn(page, ` ${one.token} `);
    await textOf(page.getByRole('alert')).toContain(foreign.id);
    await one('POST', '/v1/slices', sample('dumbbell'));
    await rowsOf(page).toEqual(['dumbbell one active']);

    await goTo(page, 'Plan');
    await paste(page, 'Request text', sample('dumbbell'));
    await goTo(page, 'Slices');
    await page.getByRole('option', { name: 'dumbbell' }).click();
    await button(page, 'Sign out').click();
    await signIn(page, other.token);
    await rowsOf(page).toEqual(['circuit other active']);
    expect([await page.getByRole('alert').count(), new URL(page.url()).hash]).toEqual([0, '#/slices']);
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('dumbbell');

    await page.getByRole('option', { name: 'circuit' }).click();
    const extend = await button(page, 'Extend a day').elementHandle();
    await server.service.broker.tokens.revoke(other.id);
    // A refresh may meet the revocation first and take the button away, so the click does not wait for it.
    await extend.evaluate((element) => element.click());
    await textOf(page.getByRole('alert')).toContain('unknown or has been revoked');
  });
});
