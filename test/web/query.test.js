import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import {
  button,
  describeWithChromium,
  download,
  goTo,
  openConsole,
  paste,
  region,
  serveFixtures,
  signIn,
  soon,
  textOf,
} from './support/browser.js';

describeWithChromium('the query page and the reference', () => {
  it('runs the cookbook and every query form, downloads results and points at a syntax error', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/query');
    const results = region(page, 'Results');
    const { queries } = (await server.call('GET', '/v1/cookbook')).json;
    await soon(() => page.getByRole('listbox').getByRole('option').allInnerTexts()).toEqual(
      queries.map(({ title }) => title),
    );
    await page.getByRole('option', { name: 'translate' }).click();
    await textOf(results).toMatch(/rows? in .*exchange/);
    expect((await download(results, 'CSV')).text).toContain('exchange');

    const run = async (query) => {
      await paste(page, 'Query text', query);
      await button(page, 'Run').click();
    };
    await run('SELECT ?n ?t WHERE { VALUES (?n ?t) { (1 topology:linkTo) (2 UNDEF) } } ORDER BY ?n');
    await textOf(results.getByRole('table')).toBe('n t 1 topology:linkTo 2');
    await run('ASK { ?a topology:linkTo ?b }');
    await textOf(results).toMatch(/Yes$/);
    await run('CONSTRUCT { <urn:a> <urn:b> "c" } WHERE {}');
    await textOf(results).toContain('<urn:a> <urn:b> "c"');
    await run('SELECT *\nWHERE { oops }');
    await button(page, 'line 2').click();
    await soon(() => page.evaluate(() => getSelection().toString())).toBe('WHERE { oops }');
  });

  it('downloads the rows that are shown, with no cell that a spreadsheet would run', async () => {
    const page = await openConsole(await serveFixtures(), '#/query');
    const results = region(page, 'Results');
    await paste(
      page,
      'Query text',
      'SELECT ?name ?once WHERE { BIND ("=1+<1>"@en AS ?name) BIND (STRUUID() AS ?once) }',
    );
    await button(page, 'Run').click();
    const once = await results.getByRole('cell').last().innerText();
    expect((await download(results, 'CSV')).text).toBe(`name,once\r\n'=1+<1>,${once}\r\n`);
    expect((await download(results, 'TSV')).text).toBe(`name\tonce\r\n'=1+<1>\t${once}\r\n`);
    expect((await download(results, 'JSON')).text).toContain(once);
    expect((await download(results, 'XML')).text).toContain('<literal xml:lang="en">=1+&lt;1&gt;</literal>');

    await paste(page, 'Query text', 'CONSTRUCT { <urn:a> <urn:b#c> ?once } WHERE { BIND (STRUUID() AS ?once) }');
    await button(page, 'Run').click();
    const [made] = /[\da-f-]{36}/.exec(await results.locator('pre').innerText());
    for (const format of ['Turtle', 'RDF/XML', 'JSON-LD'])
      expect((await download(results, format)).text).toContain(made);

    await page.reload();
    await textOf(page.getByRole('textbox', { name: 'Query text' })).toContain('CONSTRUCT');
  });

  it('gets its cookbook once a server that was down is back', async () => {
    const page = await openConsole(await serveFixtures(), '#/slices');
    await region(page, 'Slices').waitFor();
    await page.route('**/v1/**', (route) => route.abort());
    await goTo(page, 'Query');
    await textOf(region(page, 'Cookbook')).toContain('The server did not answer.');
    await page.unroute('**/v1/**');
    await page.getByRole('option', { name: 'translate' }).waitFor();
    await soon(() => page.getByRole('alert').filter({ hasText: 'did not answer' }).count()).toBe(0);
  });

  it('describes every route, down to the fields of its answer', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server);
    await goTo(page, 'API');
    const { paths } = (await server.call('GET', '/openapi.json')).json;
    await soon(() => page.locator('.method').count()).toBe(Object.values(paths).flatMap(Object.keys).length);
    await page.getByText('/v1/embed', { exact: true }).click();
    await page.getByText('workflow', { exact: true }).click();
    await textOf(page.locator('.operation')).toMatch(
      /format \(query\) json \| turtle.*BODY.* links .*workflow .*steps.*REFUSALS.* 409 There is no plan/,
    );
    await page.getByText('/v1/slices/{id}/renew', { exact: true }).click();
    await textOf(page.locator('.operation').filter({ hasText: '/renew' })).toMatch(/Either: end .* Or: extend /);
  });

  it('shows calls that book, renew and close when they are pasted into a shell', async () => {
    const server = await serveFixtures();
    const { token } = await server.caller('alice', 'user');
    const page = await openConsole(server, '#/api');
    await signIn(page, token);
    const examples = region(page, 'First steps').locator('pre');
    await soon(() => examples.count()).toBe(3);
    const slices = [];
    for (const command of await examples.allInnerTexts()) {
      const env = { PATH: process.env.PATH, SELVEDGE_TOKEN: token, ID: slices[0]?.id };
      slices.push(JSON.parse((await promisify(exec)(command, { env })).stdout));
    }
    expect(slices.map(({ state }) => state)).toEqual(['active', 'active', 'closed']);
    expect(slices[1].term.end > slices[0].term.end).toBe(true);
  });
});
