import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PREFIXES } from '../../ontology/terms.ts';
import { writeTurtle } from '../../ontology/write.ts';
import { advertisementGraph } from '../../reasoner/advertisement-graph.ts';
import { federation } from '../support/builders.js';
import { folderOf } from '../support/folders.js';
import { describeWithPostgres } from '../support/postgres.js';
import { call, startServer } from '../support/server.js';
import { usePostgres, useSqlite } from './support/databases.js';

const TAGS = 5;
const CLIENTS = 8;

const ads = folderOf();
const sites = { east: { cores: 99, produces: true }, west: { cores: 99 } };
for (const domain of federation(sites, [['east', 'west', { tags: `100-${99 + TAGS}` }]])) {
  for (const pool of domain.pools) pool.types = [`${PREFIXES.compute}VM`];
  writeFileSync(join(ads, `${domain.name}.ttl`), writeTurtle(advertisementGraph([domain])));
}

const REQUEST = `
  @prefix : <urn:race#> . @prefix sv: <urn:selvedge:vocab#> .
  ${['topology', 'compute', 'request', 'collections'].map((p) => `@prefix ${p}: <${PREFIXES[p]}> .`).join('\n')}
  :slice a request:Reservation ; collections:element :a, :b, :ab .
  :a a compute:VM ; compute:diskImage sv:SiteDefaultImage ; request:inDomain <urn:east> ; topology:hasInterface :a0 .
  :b a compute:VM ; compute:diskImage sv:SiteDefaultImage ; request:inDomain <urn:west> ; topology:hasInterface :b0 .
  :ab a topology:NetworkConnection ; topology:hasInterface :a0, :b0 .
  :a0 a topology:Interface . :b0 a topology:Interface .`;

const tagOf = ({ links }) => links[0].paths[0][0].out.tag;

/** Servers on one ledger, and clients that repeat each call until some server answers it. */
async function startFleet(args, size) {
  const start = () => startServer(['--ads', ads, '--log-level', 'warn', ...args]);
  const servers = await Promise.all(Array.from({ length: size }, start));
  let isOver = false;
  onTestFinished(() => {
    isOver = true;
    return Promise.all(servers.map((server) => server.stop('SIGKILL')));
  });
  const fleet = {
    calls: 0,
    answers: 0,
    lost: 0,
    async insist(method, path, options) {
      while (!isOver) {
        const answer = await call(servers[fleet.calls++ % size].url, method, path, options).catch(() => undefined);
        if (answer && answer.status !== 503) {
          fleet.answers++;
          return answer;
        }
        fleet.lost++;
        await sleep(25);
      }
      throw new Error('The test is over.');
    },
    async kill(index) {
      await servers[index].stop('SIGKILL');
      servers[index] = await start();
    },
    /** Resolves at a random moment, once the clients are busy again. */
    async busy() {
      for (const wanted = fleet.answers + 30; fleet.answers < wanted && !isOver; ) await sleep(5);
      await sleep(Math.random() * 30);
    },
  };
  return fleet;
}

/** Clients book and close while `disrupt` runs, and then race once more for every tag. */
async function race(fleet, disrupt) {
  const acknowledged = new Map();
  let [keys, isCalm] = [0, false];
  const book = async () => {
    const options = { body: REQUEST, headers: { 'idempotency-key': `key-${keys++}` } };
    const { status, json } = await fleet.insist('POST', '/v1/slices', options);
    expect([201, 409], JSON.stringify(json)).toContain(status);
    if (status === 201) acknowledged.set(json.id, { tag: tagOf(json), options, state: 'active' });
    return status === 201 ? json.id : undefined;
  };
  const churn = async () => {
    while (!isCalm) {
      const id = await book();
      if (id === undefined) continue;
      expect((await fleet.insist('DELETE', `/v1/slices/${id}`)).status).toBe(200);
      acknowledged.get(id).state = 'closed';
    }
  };
  const calm = disrupt().then(() => {
    isCalm = true;
  });
  await Promise.all([calm, ...Array.from({ length: CLIENTS }, churn)]);
  const winners = (await Promise.all(Array.from({ length: 3 * TAGS }, book))).filter(Boolean);
  expect(winners).toHaveLength(TAGS);
  expect(fleet.lost).toBeGreaterThan(0);

  const listed = [];
  for (let after = 0; after !== undefined; ) {
    const { json } = await fleet.insist('GET', `/v1/slices?after=${after}`);
    listed.push(...json.slices);
    after = json.next;
  }
  expect(new Map(listed.map(({ id, state }) => [id, state]))).toEqual(
    new Map([...acknowledged].map(([id, { state }]) => [id, state])),
  );
  const freeFrom = new Map();
  for (const { id, term } of listed) {
    const { tag } = acknowledged.get(id);
    expect(term.start >= (freeFrom.get(tag) ?? ''), `tag ${tag} is held twice at ${term.start}`).toBe(true);
    freeFrom.set(tag, term.end);
  }
  for (const id of winners) {
    const { json } = await fleet.insist('POST', '/v1/slices', acknowledged.get(id).options);
    expect([json.id, tagOf(json)]).toEqual([id, acknowledged.get(id).tag]);
  }
  return winners;
}

describe('one server on SQLite', () => {
  const newLocation = useSqlite();

  it('neither overbooks nor loses a booking when it is killed, and is free again once all is closed', async () => {
    const fleet = await startFleet(['--data', (await newLocation()).data], 1);
    const free = async () => (await fleet.insist('GET', '/v1/advertisements/east.ttl?at=now')).text;
    const idle = await free();
    const winners = await race(fleet, async () => {
      for (let round = 0; round < 3; round++) await fleet.busy().then(() => fleet.kill(0));
    });
    expect(await free()).not.toBe(idle);
    for (const id of winners) await fleet.insist('DELETE', `/v1/slices/${id}`);
    expect(await free()).toBe(idle);
  });
});

describeWithPostgres('two servers on PostgreSQL', () => {
  const newLocation = usePostgres();

  it('neither overbook nor lose a booking when they are killed and the database crashes', async () => {
    const fleet = await startFleet(['--database', (await newLocation()).database], 2);
    const { cluster } = newLocation;
    await race(fleet, async () => {
      for (const index of [0, 1]) {
        await fleet.busy().then(() => fleet.kill(index));
        await fleet.busy().then(cluster.crash).then(cluster.start);
      }
    });
  });

  it('make one slice of a key that reaches both at once', async () => {
    const fleet = await startFleet(['--database', (await newLocation()).database], 2);
    const book = () => fleet.insist('POST', '/v1/slices', { body: REQUEST, headers: { 'idempotency-key': 'once' } });
    const answers = await Promise.all(Array.from({ length: CLIENTS }, book));
    const { slices } = (await fleet.insist('GET', '/v1/slices')).json;
    expect(answers.map(({ json }) => [json.id])).toEqual(answers.map(() => slices.map(({ id }) => id)));
  });
});
