import { beforeAll, describe, expect, it } from 'vitest';
import { link, manager, node, OURS, rspec } from '../../support/rspec/documents.js';
import { find, parse } from '../../support/rspec/inspect.js';
import { embedded } from '../../support/rspec/pipeline.js';
import { row, substrateOf } from '../../support/stitching.js';

describe('a manifest RSpec', () => {
  const services = '<services><execute shell="sh" command="echo $HOME"/></services>';
  const script =
    '<services><services_post_boot_script xmlns="http://www.geni.net/resources/rspec/ext/postBootScript/1" type="velocity">hi $self.Name()</services_post_boot_script></services>';
  const REQUEST = rspec(
    node('web', { at: 'a.example', inside: `<group ${OURS} size="3"/>${services}<note xmlns="urn:example"/>` }) +
      node('db', { at: 'b.example', inside: script }) +
      link('lan', ['web:0', 'db:0'], { capacity: '5M' }),
  );
  const slice = {
    id: 'one',
    state: 'active',
    start: Date.parse('2100-01-01T00:00:00Z'),
    end: Date.parse('2100-01-02T00:00:00Z'),
  };
  let root;
  const attributes = (local) => find(root, local).map((element) => element.attributes);
  beforeAll(async () => {
    const substrate = await substrateOf(row(['a.example', '', '100-110'], ['b.example', '100-110']));
    root = parse((await embedded(substrate, REQUEST, { slice })).manifest);
  }, 30_000);

  it("lists a group's members, each with the group's services and extensions", () => {
    expect(attributes('node').map(({ client_id }) => client_id)).toEqual(['web/0', 'web/1', 'web/2', 'db']);
    expect(attributes('node')[0]).toMatchObject({
      component_manager_id: manager('a.example'),
      sliver_id: 'urn:publicid:IDN+a.example+sliver+one:web%2F0',
    });
    expect(attributes('execute')).toEqual(Array(3).fill({ shell: 'sh', command: 'echo $HOME' }));
    expect([find(root, 'note').length, find(root, 'group').length]).toEqual([3, 0]);
  });

  it('names only interfaces that it has', () => {
    const interfaces = attributes('interface')
      .map(({ client_id }) => client_id)
      .sort();
    expect(attributes('interface_ref').map(({ client_id }) => client_id)).toEqual(interfaces);
    expect(attributes('property')).toEqual(
      interfaces.map((source_id) => ({ source_id, dest_id: 'lan', capacity: '5M' })),
    );
  });

  it("has expanded scripts, and a booked slice's state and end", () => {
    expect(find(root, 'services_post_boot_script').map(({ children }) => children)).toEqual([['hi db']]);
    expect(root.attributes).toMatchObject({ type: 'manifest', expires: '2100-01-02T00:00:00.000Z' });
    expect(attributes('geni_sliver_info').map(({ state }) => state)).toEqual(Array(5).fill('Active'));
  });
});
