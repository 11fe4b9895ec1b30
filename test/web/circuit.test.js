import { expect, it } from 'vitest';
import {
  button,
  describeWithChromium,
  drawn,
  openConsole,
  paste,
  region,
  sample,
  serveFixtures,
  soon,
  textOf,
} from './support/browser.js';

const field = (page, name) => page.getByLabel(name, { exact: true });
const requestOf = async (page) => JSON.parse(await page.getByRole('textbox', { name: 'Circuit text' }).innerText());

async function selectOnMap(page, name) {
  const spot = async () =>
    (await drawn(page, 'Map of the circuit', '.domain')).find(({ label, x }) => label === name && x > 0);
  await soon(spot).toBeDefined();
  const { x, y } = await spot();
  await page.getByRole('img', { name: 'Map of the circuit' }).click({ position: { x, y } });
}

describeWithChromium('the circuit page', () => {
  it('books a circuit with no JSON typed, after showing what is available through time', async () => {
    const server = await serveFixtures();
    const rival = JSON.parse(sample('circuit').replace('500 Mbit', '400 Mbit'));
    const term = { start: '2090-03-03T00:00:00Z', end: '2090-03-04T00:00:00Z' };
    await server.call('POST', '/v1/slices', JSON.stringify({ ...rival, ...term }));
    const page = await openConsole(server, '#/circuit', { timezoneId: 'UTC', viewport: { width: 1440, height: 1200 } });

    await selectOnMap(page, 'harbor-rack');
    await soon(() => field(page, 'From').inputValue()).toBe('harbor-lab');
    await field(page, 'To').fill('observ');
    await page.keyboard.press('Enter');
    await field(page, 'Start').fill('2090-03-01T00:00');
    await field(page, 'End').fill('2090-03-02T00:00');
    await textOf(region(page, 'Available')).toMatch(
      /1 Gbit\/s through the term.* Mar 3, 2090.* Mar 4, 2090.* 600 Mbit\/s/,
    );

    await field(page, 'Bandwidth').fill('200 Mbit/s');
    await field(page, 'Name').fill('night run');
    await field(page, 'From tag').fill('120');
    await soon(() => requestOf(page)).toMatchObject({
      start: '2090-03-01T00:00:00Z',
      links: {
        bandwidth: '200 Mbit/s',
        connects: [{ port: 'harbor-lab', tags: '120' }, { port: 'summit-observatory' }],
      },
    });
    await textOf(region(page, 'Links and nodes')).toContain('200 Mbit/s harbor-lab 120');
    await button(page, 'Book').click();
    await textOf(region(page, 'Slice')).toMatch(/^reserved night run .*Mar 1, 2090/);
  });

  it('protects a circuit, shows its switches and figures, and makes a tree of three ends', async () => {
    const page = await openConsole(await serveFixtures(), '#/circuit');
    await selectOnMap(page, 'lakes');
    await page.getByRole('option', { name: 'lakes-institute' }).click();
    await page.getByRole('option', { name: 'lakes-telescope' }).click();
    await field(page, 'Protection').selectOption('WireDisjoint');
    await textOf(region(page, 'Links and nodes')).toMatch(
      /lakes north 800 east .* north \d+ west \d+ east .*backup metric 20 · 2.1 ms/,
    );

    await field(page, 'Protection').selectOption('');
    await field(page, 'From').fill('harbor-lab');
    await field(page, 'To').fill('summit-observatory');
    await button(page, 'Add an end').click();
    await field(page, 'End 3').fill('exchange-cloud');
    await textOf(region(page, 'Links and nodes')).toContain('a tree of 3 branches');
  });

  it('follows the text, keeps what the form cannot say, and steps aside for what it cannot show', async () => {
    const page = await openConsole(await serveFixtures(), '#/circuit');
    await paste(page, 'Circuit text', sample('circuit').replace('"bandwidth"', '"avoid": "delta", "bandwidth"'));
    await soon(() => field(page, 'To').inputValue()).toBe('summit-observatory');
    await field(page, 'Bandwidth').fill('1G');
    await textOf(region(page, 'Links and nodes')).toContain('feed 1 Gbit/s');
    expect((await requestOf(page)).links.avoid).toBe('delta');

    await field(page, 'To').fill('nowhere');
    await textOf(region(page, 'Verdict')).toMatch(/nowhere.*unknown-port/);
    await paste(page, 'Circuit text', sample('dumbbell'));
    await textOf(region(page, 'Circuit')).toContain('The form is back once');
    await button(page, 'Start over').click();
    expect(await field(page, 'From').inputValue()).toBe('');
  });
});
