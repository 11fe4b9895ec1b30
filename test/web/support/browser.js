import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { overlaps } from '../../../web/graph/geometry.ts';
import { running } from '../../api/support/running.js';
import { describeWith, projectFile } from '../../support/requirements.js';

const PATIENCE_MS = 40_000;

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

export const describeWithChromium = describeWith('chromium on PATH', executablePath !== undefined);

export const sample = (name) => readFileSync(projectFile(`fixtures/requests/${name}.jsonld`), 'utf8');
export const serveFixtures = () => running({ ads: [projectFile('fixtures/federation')] });
export const soon = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 50 });

let browser;
afterAll(async () => (await browser)?.close());

/**
 * The console in a tab of its own. The test fails if the page throws, warns, breaks its content security policy,
 * opens an alert or calls anything but its own server.
 */
export async function openConsole({ url }, address = '', options = {}) {
  browser ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const context = await (await browser).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => faults.push(`alert: ${dialog.message()}`));
  page.on('request', (request) => request.url().includes(url) || faults.push(`fetched ${request.url()}`));
  // Chromium logs every refusal, which the page shows for itself.
  page.on('console', (message) => message.text().startsWith('Failed to load resource') || faults.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}/${address}`);
  return page;
}

export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

/** Polls an element's text, with its white space collapsed. */
export const textOf = (locator) => soon(async () => (await locator.innerText()).replace(/\s+/g, ' ').trim());

/** What a graph has drawn, read from the Cytoscape instance on its element. Positions are pixels from its corner. */
export function drawn(page, name, selector) {
  return page.getByRole('img', { name }).evaluate(
    (element, selector) =>
      (element._cyreg?.cy.elements(selector) ?? []).map((part) => ({
        id: part.id(),
        label: part.data('label'),
        ends: part.isEdge() ? [part.source().data('label'), part.target().data('label')].sort() : undefined,
        ...part.renderedPosition(),
      })),
    selector,
  );
}

export const labelsOf = (page, name, selector) =>
  soon(async () => (await drawn(page, name, selector)).map(({ label }) => label).sort());

export async function paste(page, label, text) {
  const editor = page.getByRole('textbox', { name: label });
  await editor.press('ControlOrMeta+a');
  await editor.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export async function download(scope, format) {
  await scope.getByLabel('Format').selectOption({ label: format });
  const [file] = await Promise.all([scope.page().waitForEvent('download'), button(scope, 'Download').click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

/** Presses Tab until the element has the focus. */
export async function tabTo(locator) {
  await locator.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await locator.evaluate((element) => element === document.activeElement)) return;
    await locator.page().keyboard.press('Tab');
  }
  throw new Error(`Tab does not reach ${locator}.`);
}

/** Where the labels that are drawn are, less the air that Cytoscape leaves around them. */
function labelBoxes(page, name, selector) {
  return page.getByRole('img', { name }).evaluate(
    ({ _cyreg: { cy } }, selector) =>
      cy
        .nodes(selector)
        .not('.crowded')
        .map((node) => {
          const { x1, x2, y1, y2 } = node.renderedBoundingBox({ includeNodes: false, includeOverlays: false });
          const isOutside = x1 < -3 || y1 < -3 || x2 > cy.width() + 3 || y2 > cy.height() + 3;
          return { label: node.data('label'), left: x1 + 3, right: x2 - 3, top: y1 + 3, bottom: y2 - 3, isOutside };
        }),
    selector,
  );
}

export async function labelsOffTheMap(page, name, selector = 'node') {
  return (await labelBoxes(page, name, selector)).filter(({ isOutside }) => isOutside).map(({ label }) => label);
}

export async function collidingLabels(page, name, selector) {
  const boxes = await labelBoxes(page, name, selector);
  return boxes.filter((box) => boxes.some((other) => other !== box && overlaps(box, other))).map(({ label }) => label);
}

export async function signIn(page, token) {
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
}
