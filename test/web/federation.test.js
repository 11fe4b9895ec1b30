import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { runsThrough } from '../../web/graph/geometry.ts';
import { domainId, dumbbell, request, SITES } from '../api/support/documents.js';
import { running } from '../api/support/running.js';
import { folderOf } from '../support/folders.js';
import { describeWithShared, projectFile, sharedFile } from '../support/requirements.js';
import { advertisement } from '../support/rspec/documents.js';
import {
  button,
  collidingLabels,
  describeWithChromium,
  drawn,
  goTo,
  labelsOf,
  labelsOffTheMap,
  openConsole,
  paste,
  region,
  sample,
  serveFixtures,
  soon,
  textOf,
} from './support/browser.js';
import { ringFederation } from './support/federations.js';

const MAP = 'Map of';
const SAMPLE_DOMAINS = readdirSync(projectFile('fixtures/federation')).length;

const federationAt = (id) => `#/federation/${encodeURIComponent(id)}`;

async function drawnDomains(page, count) {
  await soon(async () => (await drawn(page, MAP, '.domain')).filter(({ x, y }) => x > 0 && y > 0).length).toBe(count);
  return drawn(page, MAP, '.domain');
}

describeWithChromium('the federation page', () => {
  it('shows roles, pools, ports and load, and draws the same picture on each load', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server);
    const first = await drawnDomains(page, SAMPLE_DOMAINS);
    await labelsOf(page, MAP, '.site').toEqual(['delta', 'harbor', 'mesa', 'prairie', 'summit']);

    const { x, y } = first.find(({ label }) => label === 'delta');
    await page.getByRole('img', { name: MAP }).click({ position: { x, y } });
    await textOf(region(page, 'delta')).toMatch(
      /Virtual machines (\d+) of \1 cores free.* to exchange all 1 Gbit\/s free/,
    );

    const body = sample('dumbbell').replace('summit', 'delta').replace('100 Mbit', '900 Mbit');
    expect((await server.call('POST', '/v1/slices', body)).status).toBe(201);
    await textOf(region(page, 'delta')).toMatch(
      /Virtual machines 15 of 16 cores free.* to exchange 100 Mbit\/s of 1 Gbit\/s free/,
    );
    await soon(async () => (await drawn(page, MAP, 'edge.full')).map(({ ends }) => ends)).toEqual([
      ['delta', 'exchange'],
    ]);

    await page.reload();
    expect(await drawnDomains(page, SAMPLE_DOMAINS)).toEqual(first);
    await textOf(page.getByRole('option', { selected: true })).toBe('delta site 90%');
  });

  it('finds a host by its hardware, and shows it under the name that its RSpec gives it', async () => {
    const ad = advertisement('lab.example', {}).replace('<hardware_type', '<hardware_type name="r430"/>$&');
    const page = await openConsole(await running({ ads: [folderOf({ 'lab.xml': ad })] }));
    await page.getByRole('searchbox').fill('r430');
    await page.keyboard.press('Enter');
    await textOf(region(page, 'lab.example').locator('[aria-current=true]')).toMatch(/^pc1 .*pcvm, r430/);
  });

  it('says what is free, and which tag storage is on', async () => {
    const page = await openConsole(await serveFixtures(), federationAt('https://summit.example/network#summit'));
    await textOf(region(page, 'summit')).toMatch(
      /2 of 2 machines free.* 96 of 96 cores free.*summit:storage .*always on tag 1009/,
    );
  });

  it('shows a wire whose tags are used up as full, and a failed domain as failed', async () => {
    const server = await running();
    const page = await openConsole(server, federationAt(domainId('east')));
    for (let count = 0; count < 3; count++) await server.call('POST', '/v1/slices', dumbbell({ bandwidth: 1e6 }));
    await textOf(region(page, 'east')).toContain('no tag is free');
    await soon(async () => (await drawn(page, MAP, 'edge.full')).length).toBe(1);
    await textOf(page.getByRole('option', { selected: true })).toBe('east site 100%');

    await server.call('POST', '/v1/failures', JSON.stringify({ element: 'west' }));
    await labelsOf(page, MAP, 'node.failed').toEqual(['west']);
    await textOf(page.getByRole('option', { name: 'west' })).toContain('failed');
  });

  it('finds an edge port, and copies a name that a request can use', async () => {
    const page = await openConsole(await serveFixtures(), '', { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.getByLabel('Find a domain').fill('cloud exchange');
    await page.keyboard.press('Enter');
    await button(page, 'Copy exchange-cloud').click();
    const name = await page.evaluate(() => navigator.clipboard.readText());
    await goTo(page, 'Plan');
    await paste(page, 'Request text', sample('circuit').replace('summit-observatory', name));
    await textOf(region(page, 'Links and nodes')).toMatch(/harbor-lab 120 .* exchange-cloud$/);
  });

  it("shows a domain's switches, and the layers, metrics and latencies of its wires", async () => {
    const page = await openConsole(await serveFixtures(), federationAt('https://lakes.example/network#lakes'));
    await labelsOf(page, 'Switches of lakes', '.domain').toEqual(['east', 'north', 'west']);
    await textOf(region(page, 'lakes')).toMatch(
      /north – west over north-panel, west-panel.*on west · metric 15 · 1.4 ms/,
    );
  });

  it("shows a site's hosts and their components, and where a plan puts its nodes", async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/plan');
    await page.getByLabel('Sample').selectOption('gpus');
    await textOf(region(page, 'Links and nodes')).toMatch(/trainer VM mesa on gpu1 .* 2 GPU \(A100\)/);
    await server.call('POST', '/v1/slices', sample('gpus'));
    await page.getByRole('link', { name: 'mesa' }).first().click();
    await textOf(region(page, 'mesa')).toMatch(/3 hosts gpu1 .* 0 of 2 GPU \(A100\) free/);
  });

  it('says so when a link leads to a domain that is not there', async () => {
    const page = await openConsole(await serveFixtures(), federationAt('urn:gone'));
    await textOf(page.getByRole('alert')).toContain('Nobody advertises urn:gone.');
  });

  it('cuts a long name, keeps it on the map, and shows it whole when it is pointed at', async () => {
    const name = 'the national centre for very long names of research networks';
    const ads = { ...SITES, 'east.ttl': `${SITES['east.ttl']} :east topology:hasName "${name}" .` };
    const page = await openConsole(await running({ ads: [folderOf(ads)] }));
    const map = page.getByRole('img', { name: MAP });
    const { x, y } = (await drawnDomains(page, 2)).find(({ label }) => label.endsWith('…'));
    await map.hover({ position: { x, y } });
    await soon(() => map.getAttribute('title')).toBe(name);
    expect(await page.getByTitle(name).count()).toBe(2);
    expect(await labelsOffTheMap(page, MAP)).toEqual([]);
  });

  it('follows the colour scheme, and fits a phone', async () => {
    const page = await openConsole(await serveFixtures(), '', { viewport: { width: 390, height: 800 } });
    await drawnDomains(page, SAMPLE_DOMAINS);
    const inks = () =>
      page.getByRole('img', { name: MAP }).evaluate((element) => ({
        page: getComputedStyle(element).color.replaceAll(' ', ''),
        map: element._cyreg.cy.nodes().style('color'),
      }));
    const light = await inks();
    await page.emulateMedia({ colorScheme: 'dark' });
    await soon(async () => (await inks()).map).not.toBe(light.map);
    for (const ink of [light, await inks()]) expect(ink.map).toBe(ink.page);
    expect(await page.locator('main').evaluate(({ scrollWidth }) => scrollWidth)).toBe(390);
  });

  it('says so when nothing is published', async () => {
    const page = await openConsole(await running({ ads: null }));
    await textOf(region(page, 'Federation')).toContain('No advertisements have been published yet.');
  });

  it('finds a domain and draws a route among a thousand', async () => {
    const page = await openConsole(await running({ ads: [folderOf({ 'ring.ttl': ringFederation(100) })] }));
    await drawnDomains(page, 1000);
    await page.getByLabel('Find a domain').fill('site-599');
    await page.keyboard.press('Enter');
    await textOf(region(page, 'site-599')).toContain('rack-299');
    await labelsOf(page, MAP, 'node.selected').toEqual(['site-599']);

    await goTo(page, 'Plan');
    await paste(page, 'Request text', sample('dumbbell').replace('harbor', 'site-0').replace('summit', 'site-6'));
    await labelsOf(page, 'Map of the route', '.domain.used').toEqual([
      'exchange-0',
      'exchange-1',
      'rack-0',
      'rack-3',
      'site-0',
      'site-6',
    ]);
  });

  describeWithShared('on real federations', () => {
    it("names NML's ports by their device and number, on plans too", async () => {
      const page = await openConsole(await running({ ads: [sharedFile('corpus/networks/nml')] }));
      await page.getByLabel('Find a domain').fill('es.net');
      await page.keyboard.press('Enter');
      const names = region(page, 'es.net:2013').locator('.copyable code');
      await soon(() => names.allInnerTexts()).toContain('albq-cr5:3_1_1');
      expect((await names.allInnerTexts()).filter((name) => name.endsWith('+'))).toEqual([]);

      await goTo(page, 'Plan');
      const connects = [{ port: 'albq-cr5:3_1_1' }, { port: 'star-cr5:10_1_8' }];
      await paste(page, 'Request text', request({ image: undefined, links: { connects } }));
      await textOf(region(page, 'Links and nodes')).toMatch(/albq-cr5:3_1_1 \d+ es.net:2013 \d+ star-cr5:10_1_8/);
    });

    it('keeps the names on a long route apart, and on the map', async () => {
      const page = await openConsole(
        await running({ ads: [sharedFile('corpus/networks/esnet-oscars.json')] }),
        '#/plan',
      );
      const links = { avoid: 'chic-cr6', connects: [{ port: 'bost-cr6:1/1/c1/1' }, { port: 'sunn-cr6:1/1/c1/1' }] };
      await paste(page, 'Request text', request({ image: undefined, links }));
      await labelsOf(page, 'Map of the route', '.flag').toHaveLength(2);
      await soon(() => collidingLabels(page, 'Map of the route', '.used, .flag')).toEqual([]);
      expect(await labelsOffTheMap(page, 'Map of the route', '.used, .flag')).toEqual([]);
      expect(await drawn(page, 'Map of the route', '.flag.crowded')).toEqual([]);
    });

    it('overlaps no two names, and hides hardly a wire behind a domain', async () => {
      const page = await openConsole(await running({ ads: [sharedFile('corpus/exogeni/ads')] }));
      const domains = await drawnDomains(page, 63);
      expect(await collidingLabels(page, MAP, 'node')).toEqual([]);
      const size = await page
        .getByRole('img', { name: MAP })
        .evaluate(({ _cyreg: { cy } }) => cy.nodes().numericStyle('font-size') * cy.zoom());
      expect(size).toBeGreaterThan(9.5);

      const hidden = (await drawn(page, MAP, 'edge')).filter(({ ends }) => {
        const [a, b] = domains.filter(({ label }) => ends.includes(label));
        const hides = ({ x, y }) => runsThrough(a, b, { left: x - 8, right: x + 8, top: y - 8, bottom: y + 8 });
        return domains.some((domain) => domain !== a && domain !== b && hides(domain));
      });
      // The search is chaotic, so another browser's last digit of a sine may leave one or two.
      expect(hidden.length).toBeLessThanOrEqual(2);
    });
  });
});
