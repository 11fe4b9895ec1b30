import { describe, expect, it } from 'vitest';
import { criteria, envelope, NETWORK, tag } from './support/messages.js';
import { ACROSS, openProvider } from './support/network.js';

const ero = (...stps) =>
  tag(
    'ero',
    stps
      .map((stp, order) => `<orderedSTP order="${order}"><stp>${NETWORK}:${stp}</stp></orderedSTP>`)
      .reverse()
      .join(''),
  );
const listing = (kind, ...names) =>
  `<${kind} type="stp">${names.map((name) => tag('eq', `${NETWORK}:${name}`)).join('')}</${kind}>`;
const parameter = (type, value) => `<parameter type="${type}">${value}</parameter>`;
const routeOf = (path) => path.map(({ domain, out }) => `${domain.at(-1)}${out.tag}`).join(' ');

describe('a reserve', () => {
  it.each([
    ['nothing more', '', 'a100 b150'],
    ['an explicit route', ero('c:to_a?vlan=177', 'b:to_c?vlan=166'), 'a177 c166 b150'],
    ['an explicit route that lists its ends and a router', ero('a:edge', 'c', 'b:edge?vlan=150'), 'a100 c100 b150'],
    ['an excluded port', listing('exclusion', 'b:to_a'), 'a100 c100 b150'],
    ['excluded VLANs of a port', listing('exclusion', 'b:to_a?vlan=100-141'), 'a142 b150'],
    ['all VLANs of a port excluded', listing('exclusion', 'b:to_a?vlan=1-4094'), 'a100 c100 b150'],
    [
      "another's network excluded",
      '<exclusion type="x"><eq>urn:ogf:network:b.example:2026:</eq></exclusion>',
      'a100 b150',
    ],
    ['included ports', listing('inclusion', 'c:to_a', 'c:to_b'), 'a100 c100 b150'],
    ['included routers', listing('inclusion', 'a', 'b', 'c'), 'a100 b150'],
    ['excluded VLANs', '<exclusion type="vlan"><lt>105</lt><eq>105</eq></exclusion>', 'a106 b150'],
  ])('with %s is routed so', async (_, more, route) => {
    const { requester, sliceOf } = await openProvider();
    const { plan } = await sliceOf(await requester.commit({ ...ACROSS, more }));
    expect(routeOf(plan.links[0].paths[0])).toBe(route);
  });

  it('that asks for protection gets a backup', async () => {
    const { requester, sliceOf } = await openProvider();
    const more = parameter('protection', 'PROTECTED') + parameter('pathComputationAlgorithm', 'CHAIN');
    const { plan } = await sliceOf(await requester.commit({ ...ACROSS, more }));
    expect(plan.links[0].backup).toHaveLength(3);
  });

  it('is refused with the right error id, and the explanation as its text', async () => {
    const { requester, service } = await openProvider();
    await requester.commit({ from: 'a:edge?vlan=199', to: 'b:edge?vlan=199', capacity: 400 });
    const refusals = [
      [{ capacity: 700 }, '00705', '600 Mbit/s'],
      [{ to: 'b:edge?vlan=199' }, '00704', '199'],
      [{ to: 'b:edge?vlan=300' }, '00704', '300'],
      [{ to: 'b:nowhere' }, '00701', 'b:nowhere'],
      [{ to: 'urn:ogf:network:elsewhere.example:2026:topology:p' }, '00405', 'elsewhere.example'],
      [{ from: 's:1?vlan=100', to: 's:2?vlan=101' }, '00703', '101'],
      [{ to: 's:1' }, '00710', 's'],
      [{ more: listing('exclusion', 'c', 'a:to_b') }, '00710', 'avoid'],
      [{ more: ero('d') }, '00707', `${NETWORK}:d`],
      [{ to: 'b:edge?mpls=100' }, '00708', 'mpls'],
      [{ to: 'b:edge?vlan=9-5000' }, '00709', '4094'],
      [{ more: parameter('mtu', 9500) }, '00102', 'mtu'],
      [{ more: listing('exclusion', 'd') }, '00102', `${NETWORK}:d`],
      [{ from: ACROSS.to }, '00102', 'Both ends'],
      [{ end: Date.now() - 1000 }, '00102', 'endTime'],
    ];
    for (const [circuit, errorId, words] of refusals) {
      const { name, get } = await requester.ask('reserve', criteria({ ...ACROSS, ...circuit }));
      expect([name, get('reservationState'), get('errorId'), get('text')]).toEqual([
        'reserveFailed',
        'ReserveFailed',
        errorId,
        expect.stringContaining(words),
      ]);
    }
    const oneWay = criteria(ACROSS).replace('Bidirectional', 'Unidirectional');
    expect((await requester.ask('reserve', oneWay)).get('errorId')).toBe('00706');
    expect([...service.broker.liveSlices()]).toHaveLength(1);
  });
});

describe('a call that cannot be taken', () => {
  it('is a fault that names its cause, and changes nothing', async () => {
    const { requester } = await openProvider();
    const held = (await requester.change('reserve', undefined, criteria(ACROSS))).get('connectionId');
    const header = { correlationId: 'urn:uuid:00000000-0000-0000-0000-000000000000' };
    const good = envelope('reserve', criteria(ACROSS), header);
    const faults = [
      [good.slice(0, -30), '00100', 'request body'],
      ['<reserve/>', '00100', 'Envelope'],
      [good.replace('urn:uuid:0', 'uuid:0'), '00100', 'correlationId'],
      [good.replace('>100<', '>fast<'), '00100', 'capacity on line'],
      [good.replace(/<destSTP>.*<\/destSTP>/, ''), '00101', 'destSTP'],
      [good.replace('</p:p2ps>', '<x:burst xmlns:x="urn:x">9</x:burst></p:p2ps>'), '00102', 'burst'],
      [good.replace('</p:p2ps>', '<ero><stp>c</stp></ero></p:p2ps>'), '00102', 'stp in ero'],
      [good.replace('<schedule>', '<schedule><start>2090-01-01</start>'), '00102', 'start in schedule'],
      [good.replace('<schedule>', '<schedule/><schedule>'), '00100', 'is the second'],
      [good.replace('</schedule>', '</schedule><serviceType>urn:optical</serviceType>'), '00102', 'urn:optical'],
      [good.replace('a.example:2026:nsa', 'b.example:2026:nsa'), '00102', 'this provider is'],
      [good.replace('cs.v2.provider', 'cs.v1.provider'), '00104', 'protocolVersion'],
      [envelope('constructor', '', header), '00103', 'constructor'],
      [envelope('querySummary', '', header), '00101', 'replyTo'],
      [envelope('provision', tag('connectionId', held), header), '00201', 'committed'],
      [envelope('release', tag('connectionId', held), header), '00201', 'it is Released'],
      [envelope('terminate', tag('connectionId', 'other'), header), '00203', 'other'],
    ];
    for (const [body, errorId, words] of faults) {
      const { status, get } = await requester.post(body);
      expect([status, get('errorId'), get('text')]).toEqual([500, errorId, expect.stringContaining(words)]);
    }
    expect((await requester.summary()).all('reservationState')).toEqual(['ReserveHeld']);
  });
});

describe('a repeated correlation id', () => {
  it('does nothing twice, even when the calls overlap', async () => {
    const { requester, service } = await openProvider();
    const header = { correlationId: 'urn:uuid:19f79178-06a4-11f2-bd46-25e25db967b2' };
    const circuit = criteria({ ...ACROSS, to: 'b:edge' });
    const replies = await Promise.all([1, 2, 3].map(() => requester.send('reserve', circuit, header)));
    const id = (await requester.callbackFor(header)).get('connectionId');
    expect(replies.map(({ get }) => get('connectionId'))).toEqual([id, id, id]);
    await requester.change('reserveCommit', id);

    const provision = await requester.send('provision', tag('connectionId', id));
    await requester.change('release', (await requester.callbackFor(provision)).get('connectionId'));
    expect((await requester.send('provision', tag('connectionId', id), provision)).name).toBe('acknowledgment');
    expect((await requester.send('terminate', tag('connectionId', id), provision)).get('errorId')).toBe('00100');
    expect(await requester.states(id)).toBe('ReserveStart Released Created false');
    expect([[...service.broker.liveSlices()].length, requester.callbacks.length]).toEqual([1, 4]);
  });
});

describe('a requester', () => {
  it('is known by its token, and sees only its own connections', async () => {
    const { requester, caller, sliceOf } = await openProvider();
    const [alice, mallory] = [await caller('alice', 'user'), await caller('mallory', 'user')];
    expect((await requester.summary()).status).toBe(401);
    requester.token = alice.token;
    const reply = await requester.send('reserve', criteria(ACROSS));
    const id = (await requester.callbackFor(reply)).get('connectionId');
    expect((await sliceOf(id)).owner).toBe('alice');
    const renamed = await requester.send('querySummarySync', '', { requester: 'urn:ogf:network:new.example:2026:nsa' });
    expect(renamed.all('connectionId')).toEqual([id]);

    requester.token = mallory.token;
    expect([
      (await requester.summary()).get('connectionId'),
      (await requester.summary(id)).get('connectionId'),
    ]).toEqual([undefined, undefined]);
    for (const operation of ['reserveCommit', 'terminate', 'queryResultSync', 'queryNotificationSync']) {
      const { get } = await requester.send(operation, tag('connectionId', id), { correlationId: reply.correlationId });
      expect(get('errorId')).toBe('00203');
    }
  });
});
