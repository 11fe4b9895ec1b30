import { expect, it } from 'vitest';
import { running } from '../api/support/running.js';
import { projectFile } from '../support/requirements.js';
import {
  button,
  describeWithChromium,
  download,
  drawn,
  goTo,
  labelsOf,
  openConsole,
  paste,
  region,
  sample,
  serveFixtures,
  soon,
  tabTo,
  textOf,
} from './support/browser.js';

const linesOf = (page, name, selector) =>
  soon(async () => (await drawn(page, name, selector)).map(({ ends, label }) => `${ends.join(' ')} ${label}`).sort());

async function drop(page, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], 'request.xml'));
      return transfer;
    },
    [...bytes],
  );
  await page.getByRole('textbox', { name: 'Request text' }).dispatchEvent('drop', { dataTransfer });
}

describeWithChromium('the plan page', () => {
  it('draws a picked request with its tags and workflow, downloads it in each format, and books it once', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/plan');
    await page.getByLabel('Sample').selectOption('dumbbell');
    await linesOf(page, 'Map of the route', '.route').toEqual([
      'coastal exchange 100',
      'coastal harbor-rack 100',
      'exchange summit-rack 300',
      'harbor harbor-rack 100',
      'summit summit-rack 300',
    ]);
    await labelsOf(page, 'Map of the route', '.flag').toEqual(['left', 'right']);
    await labelsOf(page, 'Graph of the workflow', '.picks').toEqual([
      'harbor-rack\nwire: 100',
      'summit-rack\nwire: 300',
    ]);
    await textOf(region(page, 'Links and nodes')).toContain(
      'harbor 100 harbor-rack 100 coastal 100 exchange 300 summit-rack 300 summit',
    );

    const formats = {
      Turtle: 'turtle',
      'RDF/XML': 'rdfxml',
      'JSON-LD': 'jsonld',
      'N-Triples': 'ntriples',
      RSpec: 'rspec',
      'JSON plan': 'json',
      'DOT workflow': 'dot',
    };
    const manifests = {};
    for (const [label, format] of Object.entries(formats))
      manifests[label] = (await server.call('POST', `/v1/embed?format=${format}`, sample('dumbbell'))).text;
    // Someone else takes the tags that are on the screen.
    await server.call('POST', '/v1/slices', sample('dumbbell'));
    for (const [label, text] of Object.entries(manifests))
      expect((await download(region(page, 'Verdict'), label)).text).toBe(text);

    await button(page, 'Book').evaluate((book) => [book.click(), book.click()]);
    await textOf(region(page, 'Slice')).toMatch(/^active dumbbell/);
    expect((await server.call('GET', '/v1/slices')).json.slices).toHaveLength(2);
    await goTo(page, 'Plan');
    await textOf(region(page, 'Verdict')).toContain('There is room for 2 nodes and 1 link');
  });

  it('draws stars, backups, stitch ports and groups', async () => {
    const page = await openConsole(await serveFixtures(), '#/plan');
    await page.getByLabel('Sample').selectOption('multipoint');
    await linesOf(page, 'Map of the route', '.route').toContainEqual(
      expect.stringMatching(/^exchange hub 5\d\d, 5\d\d$/),
    );
    await page.getByLabel('Sample').selectOption('backup');
    await linesOf(page, 'Map of the route', '.backup').toContainEqual(expect.stringMatching(/^backbone plains \d+$/));
    await page.getByLabel('Sample').selectOption('circuit');
    await labelsOf(page, 'Map of the route', '.flag').toContain('harbor-lab · 120');
    await page.getByLabel('Sample').selectOption('cluster');
    await labelsOf(page, 'Graph of the workflow', '.machine').toContainEqual(expect.stringMatching(/^workers ×8\nat /));
    await button(page, 'List').click();
    await textOf(region(page, 'Workflow')).toMatch(/ 1 data at .* 2 head at .* 3 workers ×8 at .*after head/);
  });

  it("names the node of each of an application's steps, and leaves out the arrows that others imply", async () => {
    const page = await openConsole(
      await running({ ads: [projectFile('fixtures/applications/directory.xml')] }),
      '#/plan',
    );
    await page.locator('input[type=file]').setInputFiles(projectFile('fixtures/applications/experiment.xml'));
    await labelsOf(page, 'Graph of the workflow', '.task').toContain('software/tools\non probes/0');
    expect(await drawn(page, 'Graph of the workflow', '.lane')).toEqual([]);
  });

  it('lists violations, leads to their lines, and books no text that was not planned', async () => {
    const page = await openConsole(await serveFixtures(), '#/plan');
    await page.getByLabel('Sample').selectOption('invalid');
    await textOf(region(page, 'Verdict')).toMatch(/^invalid The request has 4 faults/);
    await page.getByRole('listitem').filter({ hasText: 'XOSmal' }).getByRole('button', { name: 'line' }).click();
    await soon(() => page.evaluate(() => getSelection().toString())).toContain('"XOSmal"');

    await paste(page, 'Request text', '{ "@context": oops');
    await textOf(region(page, 'Verdict')).toMatch(/^unreadable .*line 1/);
    await paste(page, 'Request text', sample('dumbbell'));
    await soon(() => button(page, 'Book').isEnabled()).toBe(true);
    await page.keyboard.type(' ');
    await soon(() => button(page, 'Book').isEnabled()).toBe(false);
  });

  it('lights up a bottleneck, and applies the suggestion to an RSpec that was dropped as UTF-16', async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/plan');
    const { text } = await server.call('POST', '/v1/convert?to=rspec', sample('too-wide'));
    await drop(page, Buffer.from(`\uFEFF${text.replace('UTF-8', 'UTF-16').replaceAll('\n', '\r\n')}`, 'utf16le'));
    await linesOf(page, 'Map of the bottleneck', 'edge.blamed').toEqual(['delta exchange only 1 Gbit/s free']);
    await button(page, 'Apply').click();
    await textOf(region(page, 'Links and nodes')).toContain('stream 1 Gbit/s');
    await textOf(page.getByRole('textbox', { name: 'Request text' })).toContain('<rspec');

    await paste(
      page,
      'Request text',
      sample('too-wide').replace('"size": "XOSmall"', '"count": 900').replace('5 Gbit', '1 Gbit'),
    );
    await labelsOf(page, 'Map of the bottleneck', '.flag').toEqual([expect.stringMatching(/^needs \d+, has \d+$/)]);

    await drop(page, Buffer.from([0x23, 0xe9, 0x0a]));
    await textOf(page.getByRole('alert')).toBe('request.xml cannot be read as text; save it as UTF-8.');
  });

  it('keeps its text through a reload, and shows a sign of work while a plan is slow', async () => {
    const page = await openConsole(await serveFixtures(), '#/plan');
    const editor = page.getByRole('textbox', { name: 'Request text' });
    await editor.click();
    await page.keyboard.insertText(sample('dumbbell'));
    await page.reload();
    await textOf(editor).toContain('"#dumbbell"');

    const asked = new Promise((resolve) => page.route('**/v1/embed', resolve));
    await button(page, 'Plan').click();
    await page.getByText('Planning…').waitFor();
    await (await asked).continue();
    await page.getByText('Planning…').waitFor({ state: 'detached' });
  });

  it("says when a suggestion has cost an RSpec's comments, and brings them back", async () => {
    const server = await serveFixtures();
    const page = await openConsole(server, '#/plan');
    const { text } = await server.call('POST', '/v1/convert?to=rspec', sample('too-wide'));
    await paste(page, 'Request text', text.replace('<rspec', '<!-- for the camera --><rspec'));
    await button(page, 'Apply').click();
    await textOf(region(page, 'Verdict')).toContain('without its comments');
    await button(page, 'Undo').click();
    await textOf(page.getByRole('textbox', { name: 'Request text' })).toContain('for the camera');
  });

  it('goes from a refusal to a closed slice by keyboard alone', async () => {
    const page = await openConsole(await serveFixtures());
    const press = async (locator, key = 'Enter') => {
      await tabTo(locator);
      await page.keyboard.press(key);
    };
    await press(page.getByRole('listbox', { name: 'Domains' }), 'End');
    await page.keyboard.press('ArrowUp');
    await textOf(region(page, 'summit')).toContain('Virtual machines');

    await press(page.getByRole('link', { name: 'Plan' }));
    await tabTo(page.getByRole('textbox', { name: 'Request text' }));
    await page.keyboard.insertText(sample('too-wide'));
    await page.keyboard.press('ControlOrMeta+Enter');
    await press(button(page, 'Apply'));
    await press(button(page, 'List'));
    await textOf(region(page, 'Workflow')).toContain('stream at coastal takes 100 from harbor-rack');
    await press(button(page, 'Book'));
    await press(button(page, 'Close…'));
    await press(button(page, 'Close it'));
    await textOf(region(page, 'Slice')).toMatch(/^closed too-wide/);
  });
});
