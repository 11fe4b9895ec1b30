import { expect, it } from 'vitest';
import { fixture } from '../../embedder/applications/support.js';
import { deploy, soon, writeConfig } from '../support/deployment.js';
import { webServer } from './lab.js';

it('adds three blogs to a live slice and removes one, with no action on anything else', {
  timeout: 120_000,
}, async () => {
  const messages = [];
  const provide = async (response) => {
    messages.push(JSON.parse(Buffer.concat(await response.req.toArray())));
    response.end('{"state": "up"}');
  };
  const provider = await webServer({ '/': provide });
  const server = await deploy([
    '--controller',
    writeConfig({ probeSeconds: 3600, handlers: [{ type: 'webhook', url: provider.url }] }),
  ]);
  const { id } = (await server.call('POST', '/v1/slices', { body: fixture('blogs.jsonld') })).json;
  await server.reaches(id, 'active up');

  /** By action and step, the tasks that the provider is given for a modify. */
  const tasksOf = async (name) => {
    messages.length = 0;
    expect((await server.call('PATCH', `/v1/slices/${id}`, { body: fixture(name) })).status).toBe(200);
    await soon(() => messages.length).toBeGreaterThan(0);
    await server.reaches(id, 'active up');
    return new Map(messages.map(({ action, task }) => [`${action} ${task.step.id}`, task]));
  };

  const added = await tasksOf('add-blogs.jsonld');
  expect([...added.keys()].filter((key) => !/^setup (servers\/|databases\/1|\w+\/(path|database)@)/.test(key))).toEqual(
    [],
  );
  for (const [blog, servers] of Object.entries({ cooking: [0, 1], sailing: [2, 3], travel: [4, 5, 6] })) {
    const [, database] = [...added].find(([key]) => key.startsWith(`setup ${blog}/database@`));
    const { address } = database.node.interfaces[0];
    expect(added.get(`setup ${blog}/path@balancer`).peers).toEqual({ requests: servers.map((n) => `10.0.8.${n + 1}`) });
    for (const n of servers) {
      expect(added.get(`setup servers/${n}`)).toMatchObject({
        peers: { queries: [address] },
        node: { bootScript: `echo 'DATABASE=${address}' > /etc/blog.conf` },
      });
    }
  }

  const [first, ...rest] = (await tasksOf('remove-blog.jsonld')).keys();
  const last = rest.pop();
  expect([first, ...rest.sort(), last.replace(/\d$/, '')]).toEqual([
    'teardown sailing/path@balancer',
    'teardown servers/2',
    'teardown servers/3',
    'teardown sailing/database@databases/',
  ]);
});
