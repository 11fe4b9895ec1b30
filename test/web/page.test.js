import { describe, expect, it } from 'vitest';
import { request, site } from '../api/support/documents.js';
import { running } from '../api/support/running.js';
import { folderOf } from '../support/folders.js';
import {
  button,
  describeWithChromium,
  goTo,
  labelsOf,
  openConsole,
  paste,
  region,
  serveFixtures,
  textOf,
} from './support/browser.js';

describe('the route that serves the console', () => {
  it('needs no token for the page and its assets, and serves no other file', async () => {
    const server = await serveFixtures();
    await server.caller('someone', 'user');
    const page = await server.call('GET', '/');
    const policy = page.headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).not.toContain('unsafe');
    expect(page.text).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)[1]}"`);
    expect((await server.call('GET', '/')).headers.get('content-security-policy')).not.toBe(policy);

    const statuses = ['/console/main.js', '/console/index.html', '/v1/samples'].map(
      async (path) => (await server.call('GET', path)).status,
    );
    expect(await Promise.all(statuses)).toEqual([200, 400, 401]);
  });
});

describeWithChromium('names that contain HTML', () => {
  it('stay text on every page', async () => {
    const [domain, node, slice] = ['<img src=x alt=east>', '<b>bold</b> & co', '<script>1</script>'];
    const id = (name) => `#${encodeURIComponent(name)}`;
    const ads = {
      'east.ttl': `${site('east', 'west')} :east topology:hasName "${domain}" .`,
      'west.ttl': site('west', 'east'),
    };
    const page = await openConsole(await running({ ads: [folderOf(ads)] }));
    const shows = async (name, text) => {
      await textOf(region(page, name)).toContain(text);
      expect(await page.locator('main :is(img, b, script)').count()).toBe(0);
    };

    await page.getByRole('option', { name: domain }).click();
    await shows(domain, domain);
    await labelsOf(page, 'Map of', '.domain').toEqual([domain, 'west']);

    await goTo(page, 'Plan');
    const nodes = [
      { id: id(node), domain, size: 'XOSmall' },
      { id: '#right', domain: 'west', size: 'XOSmall' },
    ];
    const links = { id: '#wire', bandwidth: 5e9, connects: [id(node), '#right'] };
    await paste(page, 'Request text', request({ id: id(slice), nodes, links }));
    await shows('Verdict', domain);
    await button(page, 'Apply').click();
    await shows('Links and nodes', `${node} VM ${domain}`);
    await labelsOf(page, 'Map of the route', '.flag').toEqual([node, 'right']);
    await button(page, 'List').click();
    await shows('Workflow', `${node} at ${domain}`);

    await button(page, 'Book').click();
    await shows('Slices', slice);
    await shows('Slice', slice);

    await goTo(page, 'Query');
    await paste(page, 'Query text', 'SELECT ?name WHERE { ?domain topology:hasName ?name }');
    await button(page, 'Run').click();
    await shows('Results', domain);
  });
});
