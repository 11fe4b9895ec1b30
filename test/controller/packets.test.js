import { expect, it } from 'vitest';
import { portId, request, site, turtle } from '../api/support/documents.js';
import { folderOf } from '../support/folders.js';
import { deploy, soon, startController, writeConfig } from './support/deployment.js';
import { describeWithOvs, pings, run, scratchLab } from './support/machine.js';

const outputOf = ({ provisioning }, step) => provisioning.steps.find(({ id }) => id === step).output;
const machineOf = (slice, node) => outputOf(slice, node).namespace;
const routeOf = ({ links, domainNames }) => links[0].paths[0].map(({ domain }) => domainNames[domain]);

async function openLab(settings, args) {
  const lab = scratchLab();
  const config = writeConfig({ handlers: [{ type: 'ovs', directory: lab.directory }], ...settings });
  const server = await deploy(args);
  return {
    ...server,
    directory: lab.directory,
    control: () => startController(server, config),
    up: async (name, edit) => server.reaches((await server.book(name, edit)).id, 'active up'),
    async expectNothingAfterClosing(...slices) {
      expect(await lab.traces()).not.toEqual([]);
      for (const { id } of slices) await server.close(id);
      for (const { id } of slices) await server.reaches(id, 'closed down');
      await soon(lab.traces).toEqual([]);
    },
  };
}

/** The tags that frames have really carried into a domain's bridge. */
async function tagsSeenAt(slice, step, directory) {
  const { bridge } = outputOf(slice, step);
  const { stdout } = await run('ovs-ofctl', [
    'dump-flows',
    `unix:${directory}/${outputOf(slice, step).switch}/${bridge}.mgmt`,
    'table=0',
  ]);
  return [...stdout.matchAll(/n_packets=[1-9].*dl_vlan=(\d+)/g)].map(([, tag]) => Number(tag)).sort();
}

describeWithOvs('slices on Open vSwitch', () => {
  it('carry ping and TCP across a translating exchange, and leave nothing behind', async () => {
    const lab = await openLab();
    lab.control();
    const slice = await lab.up('dumbbell');
    const crossing = slice.links[0].paths[0][routeOf(slice).indexOf('exchange')];
    expect(crossing.in.tag).not.toBe(crossing.out.tag);
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2')).toBe(true);
    expect(await pings(machineOf(slice, 'right'), '10.0.0.1')).toBe(true);
    await soon(() => tagsSeenAt(slice, 'wire@exchange', lab.directory)).toEqual(
      [crossing.in.tag, crossing.out.tag].sort(),
    );

    const inNode = (node, source) =>
      run('ip', ['netns', 'exec', machineOf(slice, node), process.execPath, '-e', source]);
    const [, received] = await Promise.all([
      inNode(
        'right',
        'const s = net.createServer((c) => { c.end(Buffer.alloc(3e5)); s.close(); }).listen(5000, "10.0.0.2")',
      ),
      inNode(
        'left',
        `(function get(n = 0) { net.connect(5000, "10.0.0.2").on("error", () => setTimeout(get, 100))
          .on("data", (d) => (n += d.length)).on("end", () => console.log(String(n))); })()`,
      ),
    ]);
    expect(received.stdout.trim()).toBe('300000');
    await lab.expectNothingAfterClosing(slice);
  });

  it.each([
    ['translate', 'sv:translates true ;'],
    ['keep the tag', ''],
  ])('carry packets over the inner wires of a domain whose switches %s', async (_, trait) => {
    const campus = turtle(`@prefix : <https://campus.example/net#> .
      :campus a sv:Domain ; ${trait} layer:isLabelProducer true ; sv:switch :core, :edge, :hall .
      :edge topology:hasInterface :uplink, :edge-core .
      :core topology:hasInterface :core-edge, :core-hall .
      :hall topology:hasInterface :hall-core ; sv:pool :vms .
      :vms domain:hasResourceType compute:VM ; collections:size 4 .
      :uplink topology:linkTo <${portId('east')}> .
      :edge-core topology:linkTo :core-edge ; sv:tags "101-110" . :core-edge topology:linkTo :edge-core .
      :core-hall topology:linkTo :hall-core . :hall-core topology:linkTo :core-hall .`);
    const lab = await openLab({}, ['--ads', folderOf({ 'campus.ttl': campus, 'east.ttl': site('east', 'campus') })]);
    lab.control();
    const across = (text) => text.replace('harbor', 'east').replace('summit', 'campus');
    const [slice, other] = [await lab.up('dumbbell', across), await lab.up('dumbbell', across)];
    const { inside } = slice.links[0].paths[0][1];
    expect(inside.map(({ device }) => device.split('#')[1])).toEqual(['edge', 'core', 'hall']);
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2')).toBe(true);

    const { switch: namespace, ports, bridges } = outputOf(slice, 'wire@campus');
    expect(new Set(Object.values(bridges)).size).toBe(3);
    await lab.close(other.id);
    await lab.reaches(other.id, 'closed down');
    expect(await pings(machineOf(slice, 'right'), '10.0.0.1')).toBe(true);
    await run('ip', ['-netns', namespace, 'link', 'set', ports[inside[1].out.port], 'down']);
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2', 1)).toBe(false);
    await lab.expectNothingAfterClosing(slice);
  });

  it("carry IPv6 beside IPv4, out to a customer's untagged port", async () => {
    const east = `${site('east', 'west')} :east topology:hasInterface :desk . :desk sv:untagged true .`;
    const lab = await openLab({}, ['--ads', folderOf({ 'east.ttl': east, 'west.ttl': site('west', 'east') })]);
    lab.control();
    const desk = 'https://east.example/net#desk';
    const connects = [{ node: '#pair', address: ['10.0.4.1/24', '2001:db8::1/64'] }, { port: desk }];
    const body = request({ nodes: { id: '#pair', count: 2, domain: 'west' }, links: { id: '#lan', connects } });
    const slice = await lab.reaches((await lab.call('POST', '/v1/slices', { body })).json.id, 'active up');
    const machine = machineOf(slice, 'pair/0');
    for (const address of ['10.0.4.2', '2001:db8::2']) expect(await pings(machine, address)).toBe(true);

    // The far end of the port's wire stands for the customer, who knows of no VLAN.
    const { switch: namespace, ports } = outputOf(slice, 'lan@east');
    const customer = ports[desk].replace(/.$/, (end) => (end === 'a' ? 'b' : 'a'));
    await run('ip', ['-netns', namespace, 'address', 'add', '2001:db8::9/64', 'dev', customer, 'nodad']);
    expect(await pings(machine, '2001:db8::9')).toBe(true);
    await lab.expectNothingAfterClosing(slice);
  });

  it('join all the nodes of a multipoint link', async () => {
    const lab = await openLab();
    lab.control();
    const slice = await lab.up('multipoint');
    expect(slice.links[0].paths).toHaveLength(3);
    for (const node of ['east', 'middle', 'west']) {
      for (const host of [1, 2, 3]) expect(await pings(machineOf(slice, node), `10.0.1.${host}`)).toBe(true);
    }
    await lab.expectNothingAfterClosing(slice);
  });

  it('join all the nodes of a tree with a trunk, before and after it loses an end', async () => {
    const routers = { near: ['a', 'b'], far: ['c', 'd'] };
    const router = (
      name,
      other,
    ) => `<https://${name}.example/net#${name}> a sv:Domain ; sv:translates true ; sv:multipoint true ;
      topology:hasInterface ${[other, ...routers[name]].map((end) => `<${portId(`${name}-${end}`)}>`)} .
      <${portId(`${name}-${other}`)}> topology:linkTo <${portId(`${other}-${name}`)}> .
      ${routers[name].map((end) => `<${portId(`${name}-${end}`)}> topology:linkTo <${portId(end)}> .`).join(' ')}`;
    const sites = Object.entries(routers).flatMap(([name, ends]) =>
      ends.map((end) => [`${end}.ttl`, site(end, `${name}-${end}`)]),
    );
    const ads = {
      ...Object.fromEntries(sites),
      'near.ttl': turtle(router('near', 'far')),
      'far.ttl': turtle(router('far', 'near')),
    };
    const lab = await openLab({}, ['--ads', folderOf(ads)]);
    lab.control();
    const node = (name) => ({ id: `#${name}`, domain: name });
    const end = (name) => ({ node: `#${name}`, address: `10.0.3.${' abcd'.indexOf(name)}/24` });
    const send = (method, path, content) =>
      lab.call(method, path, {
        body: JSON.stringify({ '@context': 'urn:selvedge:context', image: 'SiteDefaultImage', ...content }),
      });
    const all = ['a', 'b', 'c', 'd'];
    const { json } = await send('POST', '/v1/slices', {
      nodes: all.map(node),
      links: { id: '#lan', connects: all.map(end) },
    });
    const slice = await lab.reaches(json.id, 'active up');
    expect(slice.links[0].paths).toHaveLength(5);
    for (const host of [2, 3, 4]) expect(await pings(machineOf(slice, 'a'), `10.0.3.${host}`)).toBe(true);

    const shrunk = await send('PATCH', `/v1/slices/${slice.id}`, { type: 'Modify', image: undefined, remove: '#d' });
    expect(shrunk.json.links?.[0].paths, shrunk.json.detail).toHaveLength(3);
    await lab.reaches(slice.id, 'active up');
    await soon(() => pings(machineOf(slice, 'c'), '10.0.3.2')).toBe(true);
    await lab.expectNothingAfterClosing(slice);
  });

  it('cannot reach each other, although they have the same addresses and wires', async () => {
    const lab = await openLab();
    lab.control();
    const [one, other] = [await lab.up('dumbbell'), await lab.up('dumbbell')];
    expect(routeOf(other)).toEqual(routeOf(one));
    for (const slice of [one, other]) expect(await pings(machineOf(slice, 'left'), '10.0.0.2')).toBe(true);

    // With its own peer silent, an answer could only come from the other slice's.
    const [device] = Object.values(outputOf(one, 'right').interfaces);
    await run('ip', ['-netns', machineOf(one, 'right'), 'link', 'set', device, 'down']);
    await run('ip', ['-netns', machineOf(one, 'left'), 'neighbour', 'flush', 'all']);
    expect(await pings(machineOf(one, 'left'), '10.0.0.2', 2)).toBe(false);
    expect(await pings(machineOf(other, 'left'), '10.0.0.2')).toBe(true);

    await lab.close(one.id);
    await lab.reaches(one.id, 'closed down');
    expect(await pings(machineOf(other, 'left'), '10.0.0.2')).toBe(true);
    await lab.expectNothingAfterClosing(other);
  });

  it('ping again after a wire is cut: a probe finds it, and repair keeps the nodes', async () => {
    const lab = await openLab({ probeSeconds: 0.3 });
    const first = lab.control();
    const slice = await lab.up('dumbbell');
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2')).toBe(true);
    await first.stop();

    const { port } = slice.links[0].paths[0][routeOf(slice).indexOf('exchange')].in;
    const exchange = outputOf(slice, 'wire@exchange');
    await run('ip', ['-netns', exchange.switch, 'link', 'set', exchange.ports[port], 'down']);
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2', 1)).toBe(false);

    lab.control();
    await soon(async () => routeOf(await lab.read(slice.id))).not.toEqual(routeOf(slice));
    const repaired = await lab.reaches(slice.id, 'active up');
    expect((await lab.call('GET', '/v1/failures')).json.failures).toMatchObject([{ element: port }]);
    expect(machineOf(repaired, 'left')).toBe(machineOf(slice, 'left'));
    expect(await pings(machineOf(slice, 'left'), '10.0.0.2')).toBe(true);
    await lab.expectNothingAfterClosing(slice);
  });

  it('come up and go down whole, although controllers are killed in the midst of building', async () => {
    const lab = await openLab({ claimSeconds: 1 });
    const killAfter = async (words, count) => {
      const controller = lab.control();
      await expect
        .poll(() => controller.log().split(words).length, { timeout: 90_000, interval: 5 })
        .toBeGreaterThan(count);
      await controller.stop('SIGKILL');
    };
    const { id } = await lab.book('multipoint');
    await killAfter('setting up', 1);
    await killAfter('setting up', 4);
    const controller = lab.control();
    const slice = await lab.reaches(id, 'active up');
    expect(await pings(machineOf(slice, 'east'), '10.0.1.3')).toBe(true);
    await controller.stop();
    await lab.close(id);
    await killAfter('tearing down', 1);
    lab.control();
    await lab.expectNothingAfterClosing(slice);
  });
});
