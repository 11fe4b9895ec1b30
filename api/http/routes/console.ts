import { randomBytes } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { z } from 'zod';
import { packageFile } from '../../../ontology/package-file.ts';
import { type Route, route } from '../route.ts';

const BUNDLE = packageFile('dist/web');
const SAMPLES = packageFile('fixtures/requests');
const ASSETS = ['main.js', 'main.css', 'layout-worker.js', 'icon.svg'] as const;

/** The page may load from this server and call it, and nothing else. No script can be inline or evaluated. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const sampleSchema = z.object({ name: z.string(), text: z.string() });
export type Sample = z.infer<typeof sampleSchema>;

/** The page and its assets are public, since they hold no data and the page is where a token is typed in. */
export const consoleRoutes = (): Route[] => [
  route({
    id: 'getConsole',
    method: 'get',
    path: '/',
    summary: 'The console',
    access: 'public',
    responses: { 200: { description: 'Its page', mediaTypes: ['text/html'] } },
    async handle({ response }) {
      // The editor writes its own style sheet.
      const nonce = randomBytes(16).toString('base64url');
      const page = await readFile(join(BUNDLE, 'index.html'), 'utf8');
      response.set({
        'Content-Security-Policy': `${POLICY}; style-src 'self' 'nonce-${nonce}'`,
        'Referrer-Policy': 'no-referrer',
      });
      response.type('html').send(page.replace('STYLE_NONCE', nonce));
    },
  }),

  route({
    id: 'getConsoleAsset',
    method: 'get',
    path: '/console/{file}',
    summary: "One of the console's assets",
    access: 'public',
    params: z.object({ file: z.enum(ASSETS) }),
    responses: { 200: { description: 'The file', mediaTypes: ['text/javascript', 'text/css', 'image/svg+xml'] } },
    handle({ params, response }) {
      response.set({ 'Content-Security-Policy': POLICY, 'Cache-Control': 'no-cache' });
      response.sendFile(params.file, { root: BUNDLE });
    },
  }),

  route({
    id: 'listSamples',
    method: 'get',
    path: '/v1/samples',
    summary: 'Sample requests, written for the sample federation',
    responses: { 200: { description: 'All of them', schema: z.object({ samples: z.array(sampleSchema) }) } },
    async handle({ response }) {
      const read = async (file: string): Promise<Sample> => ({
        name: parse(file).name,
        text: await readFile(join(SAMPLES, file), 'utf8'),
      });
      response.json({ samples: await Promise.all((await readdir(SAMPLES)).sort().map(read)) });
    },
  }),
];
