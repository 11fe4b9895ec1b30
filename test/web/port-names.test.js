import { expect, it } from 'vitest';
import { request } from '../api/support/documents.js';
import { running } from '../api/support/running.js';
import { describeWithShared, projectFile, sharedFile } from '../support/requirements.js';

/** Asks for a circuit from each edge port, by the name that the console shows, to a port of no such name. */
async function expectShownNamesToWork(path) {
  const { call, service } = await running({ ads: [path] });
  const ports = (await call('GET', '/v1/federation')).json.domains.flatMap((domain) => domain.ports);
  const misled = ports.filter(({ id, name }) => service.federation.substrate.findPort(name)?.port.id !== id);
  expect(misled).toEqual([]);

  const edges = ports.filter(({ wiredTo }) => wiredTo.length === 0);
  expect(edges.length).toBeGreaterThan(1);
  const links = edges.map(({ name }, index) => ({ id: `#l${index}`, connects: [{ port: name }, { port: 'nowhere' }] }));
  for (let from = 0; from < links.length; from += 10) {
    const some = links.slice(from, from + 10);
    const { reasons } = (await call('POST', '/v1/embed', request({ image: undefined, links: some }))).json;
    expect(reasons.map(({ message }) => message.includes('nowhere'))).toEqual(some.map(() => true));
  }
}

it("takes each port's shown name in a request, on the sample federation", () =>
  expectShownNamesToWork(projectFile('fixtures/federation')));

describeWithShared("each port's shown name", () => {
  it.each([
    'exogeni/ads',
    'fabric',
    'networks/nml',
    'networks/esnet-oscars.json',
    'networks/zoo/Abilene.graphml',
    'rspec/advertisement/7cc6de-uchicago-ig.rspec.xml',
  ])('works in a request, on %s', (path) => expectShownNamesToWork(sharedFile(`corpus/${path}`)));
});
