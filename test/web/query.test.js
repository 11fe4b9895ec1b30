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

  it('describes every route, down to the fields of its answer', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server);
    await goTo(page, 'API');
    const { paths } = (await server.call('GET', '/openapi.json')).json;
    await soon(() => page.locator('.method').count()).toBe(Object.values(paths).flatMap(Object.keys).length);
    await page.getByText('/v1/embed', { exact: true }).click();
    await page.getByText('workflow', { exact: true }).click();
    await textOf(region(page, 'Planning')).toMatch(/format \(query\) json \| turtle.*workflow .*steps/);
  });
});
