import { describe, expect, it } from 'vitest';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { readRequest } from '../../reasoner/read-request.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { folderOf } from '../support/folders.js';
import { brief, turtle } from './support/documents.js';

/** Two nodes on a link, to which each case adds. */
const BASE = `
  :r a request:Reservation ; compute:diskImage sv:SiteDefaultImage ; collections:element :m, :n, :l .
  :m a compute:ComputeElement ; topology:hasInterface :mi . :n a compute:ComputeElement ; topology:hasInterface :ni .
  :l a topology:NetworkConnection ; topology:hasInterface :mi, :ni .`;
const check = async (text, rules) => readRequest(await turtle(`${BASE}\n${text}`), rules);
const link = (rest) => `:r sv:link :k . :k ${rest} .`;
const volume = ':r sv:volume :v .';
const term = (rest) => `:r request:hasTerm :t . :t time:hasDurationDescription :d . :d ${rest} .`;

describe('the bundled rules', () => {
  it.each([
    [':l layer:bandwidth "fast" .', 'unreadable-value l'],
    [':l layer:bandwidth "100 MB/s" .', 'unreadable-value l'],
    [':l layer:bandwidth "" .', 'unreadable-value l'],
    [':l layer:bandwidth "NaN" .', 'unreadable-value l'],
    [':l layer:bandwidth :much .', 'unreadable-value l'],
    [':l layer:bandwidth -1 .', 'out-of-range l'],
    [':l layer:bandwidth 1, 2 .', 'conflicting-values l'],
    [':l sv:tags "100-5000" .', 'unreadable-value l'],
    [':l sv:tags "" .', 'bad-tag l'],
    [':l sv:sharedTag "7.5" .', 'bad-tag l'],
    [':l sv:sharedTag 4095 .', 'bad-tag l'],
    [':l sv:sharedTag 1, 2 .', 'conflicting-values l'],
    [':l sv:maxHop 3 .', 'unknown-term l'],
    [':x a sv:RequestedNode .', 'unknown-term x'],
    [':l sv:maxHops 0 .', 'out-of-range l'],
    [':m request:inDomain "" .', 'bad-constraint m'],
    [':l sv:backup :Maybe .', 'bad-constraint l'],
    [':l sv:via :x ; sv:avoid :x .', 'bad-constraint l'],
    [':l sv:portTags [ sv:port :p ] .', 'bad-constraint l'],
    [':l sv:sharedTag 7 ; sv:via :x .', 'bad-constraint l'],
    [':l sv:sharedTag 7 . :s a sv:Apart ; collections:element :l .', 'bad-constraint l'],
    [link('sv:sharedTag 7 ; sv:connects :m, [ sv:port :p ]'), 'bad-constraint k'],
    [`${volume} ${link('sv:connects :m, :v ; sv:tags "9"')}`, 'bad-constraint k'],
    [`${volume} ${link('sv:connects :m, :v ; sv:route (:x)')}`, 'bad-constraint k'],
    [':m sv:maxHops 3 .', 'misplaced-constraint m'],
    [':mi sv:tags "3" .', 'misplaced-constraint mi'],
    [':mi sv:fixedTag 3 .', 'misplaced-constraint mi'],
    [':m sv:hasHost :h .', 'misplaced-constraint m'],
    [':l sv:multipoint true .', 'misplaced-constraint l'],
    [link('sv:connects :m, [ sv:port :p ; sv:via :x ]'), 'misplaced-constraint k-port/interface'],
    [':s a sv:Apart ; collections:element :l ; sv:maxLatency 5 .', 'misplaced-constraint s'],
    [':s a sv:Together ; collections:element :m, :n ; sv:host :h .', 'misplaced-constraint s'],
    [':m sv:hasComponent :c . :c sv:componentKind "NIC" ; layer:bandwidth "100G" .', 'bad-component m'],
    [':m layer:numCE 2.5 .', 'unreadable-value m'],
    [':m layer:numCE 0 .', 'out-of-range m'],
    [':m layer:numCE 2 ; sv:members "0-5" .', 'conflicting-values m'],
    [':m layer:numCE 2 . :r sv:node <http://example.org/test#m/1> .', 'duplicate-id m/1'],
    [':m compute:numCPUCores 0 .', 'out-of-range m'],
    [':m compute:specificCE exogeni:XOHuge .', 'unknown-size m'],
    [':m domain:hasResourceType storage:LUN .', 'unknown-resource-type m'],
    [':m request:inDomain :x, :y .', 'conflicting-values m'],
    [':m compute:diskImage :lost .', 'image-without-url m'],
    [':m request:dependOn :nobody .', 'unknown-dependency m'],
    [':m request:dependOn "n" .', 'unreadable-value m'],
    [':m request:dependOn :m .', 'dependency-cycle m'],
    [':r collections:element :ghost .', 'unknown-element ghost'],
    [':r collections:element :x . :x a compute:ComputElement .', 'unknown-element x'],
    [':s a request:Reservation ; collections:element :m .', 'many-reservations r'],
    [':s a sv:Apart ; collections:element :m, :l .', 'bad-constraint s'],
    [':s a sv:Apart, sv:Together ; collections:element :m .', 'bad-constraint s'],
    [link('a topology:BroadcastConnection'), 'link-ends k'],
    [link('a topology:NetworkConnection ; sv:connects :m'), 'link-ends k'],
    [link('topology:hasInterface :x ; sv:connects :m'), 'loose-end k'],
    [link('sv:connects :m, :nobody'), 'unknown-end k'],
    [link('sv:connects :m, :n, [ sv:address "10.0.0.1" ]'), 'unknown-end k'],
    [link('sv:connects :m, [ sv:at :m ]'), 'self-link k'],
    [link('topology:hasInterface :mi ; sv:connects :n'), 'interface-on-two-links mi'],
    [':r sv:node :o . :o topology:hasInterface :mi .', 'shared-interface mi'],
    [link('sv:connects :m, [ sv:port :p ; sv:address "10.0.0.1" ]'), 'stitch-port-address k-port'],
    [':r collections:element :p . :p a topology:Device .', 'stitch-port-interfaces p'],
    [`${volume} ${link('sv:connects :m, :n, :v')}`, 'storage-on-broadcast v'],
    [`${volume} ${link('sv:connects :v, [ sv:port :p ]')}`, 'storage-without-machine v'],
    [`${volume} ${link('sv:connects :m, :v')} :r request:inDomain :x . :v request:inDomain :y .`, 'storage-site v'],
    [':mi sv:address "10.0.0.300" .', 'bad-address mi'],
    [':mi sv:address "10.0.0.1/33" .', 'bad-address mi'],
    [':mi sv:address "10.0.0.1" ; ip4:netmask "255.0.255.0" .', 'bad-address mi'],
    [':mi ip4:localIPAddress [ layer:label_ID "10.0.0.1/24" ; ip4:netmask "255.0.0.0" ] .', 'bad-address mi'],
    [':mi sv:address "10.0.0.1", "10.0.0.2" .', 'conflicting-values mi'],
    [':mi sv:address "10.0.0.1" . :ni sv:address "10.0.0.1/8" .', 'duplicate-address ni'],
    [':mi ethernet:macAddress "020000000001" . :ni ethernet:macAddress "02:00:00:00:00:01" .', 'duplicate-address ni'],
    [':m layer:numCE 6 . :mi sv:address "10.0.0.250/24" .', 'address-overflow mi'],
    [term('time:days 0'), 'bad-term t'],
    [term('time:months 1'), 'bad-term d'],
    [term('time:hours -1'), 'out-of-range d'],
    [':r sv:end "2030-02-31" .', 'unreadable-value r/term/end'],
    [':r sv:end "2030-13-01T00:00Z" .', 'unreadable-value r/term/end'],
    [link('sv:connects [ sv:port :p ]'), 'link-ends k'],
    [':r sv:duration "soon" .', 'unreadable-value r'],
    [':r sv:duration "P1M" .', 'unreadable-value r'],
    [':r sv:start "2030-02-30T00:00:00Z" .', 'unreadable-value r/term/start'],
    [':r sv:start "2030-01-02T00:00:00Z" ; sv:end "2030-01-01T00:00:00Z" .', 'bad-term r/term'],
    [':r sv:start "2030-01-01T00:00:00Z" ; sv:end "2030-01-02T00:00:00Z" ; sv:duration "1h" .', 'bad-term r'],
  ])('refuse %s', async (text, fault) => {
    expect(brief((await check(text)).reasons)).toEqual([fault]);
  });

  it.each([
    [':l layer:bandwith 5 .', 'ignored-property l'],
    [':mi layer:bandwidth 5 .', 'ignored-property mi'],
    [':l request:inDomain :x .', 'ignored-property l'],
    [':l layer:atLayer dtn:LambdaNetworkElement .', 'ignored-property l'],
    [':m request:dependOn :l .', 'ignored-property m'],
    [':mi layer:label [ layer:label_ID 5 ] .', 'ignored-property mi'],
    [':r domain:hasResourceType compute:BareMetalCE .', 'ignored-property r'],
    [':s a sv:Together ; collections:element :m, :n ; request:inDomain :x .', 'ignored-property s'],
    [':m sv:duration "2h" .', 'ignored-property m'],
    [':mi ip4:netmask "255.0.0.0" .', 'ignored-property mi'],
    [':o a compute:VM .', 'not-in-reservation o'],
    [':mi sv:address "10.0.0.3/30" .', 'reserved-address mi'],
    [':m layer:numCE 3 . :mi sv:address "10.0.0.1/24" . :ni sv:address "10.0.0.2/24" .', 'address-overlap mi'],
    [':r sv:start "2030-01-01 09:00" .', 'no-time-zone r/term/start'],
  ])('warn of %s', async (text, warning) => {
    const { outcome, warnings } = await check(text);
    expect([outcome, ...brief(warnings)]).toEqual(['valid', warning]);
  });

  it.each([
    [':m request:dependOn :nn .', 'm waits for nn, which is not in the request. Did you mean n?'],
    [':m request:dependOn :zz .', 'm waits for zz, which is not in the request.'],
    [
      link('a topology:NetworkConnection ; sv:connects :m'),
      'The link k needs two ends, as it is point-to-point, but has 1.',
    ],
  ])('explain %s', async (text, message) => {
    expect((await check(text)).reasons).toMatchObject([{ message }]);
  });

  it.each([
    ['two interfaces of one node on a broadcast link', link('sv:connects :m, :n, [ sv:at :m ]')],
    ['a set that calls a site a domain', ':s a sv:Apart ; collections:element :m, :n ; sv:by "domain" .'],
    ['a link that calls its cost a metric', ':l sv:minimize "metric" .'],
    ['unbound storage', `${volume} ${link('sv:connects :m, :v')}`],
    [
      'one site spelled in two ways',
      `${volume} ${link('sv:connects :m, :v')} :m request:inDomain :x . :v request:inDomain <http://example.org/test#X/lun> .`,
    ],
    ['an unbound node at a stitch port', link('sv:connects :m, [ sv:port :p ]')],
    [
      'a multipoint link that is partly bound',
      `:r sv:node :o . ${link('sv:connects :m, :n, :o')} :m request:inDomain :x .`,
    ],
    [
      'one address on two links',
      `:mi sv:address "10.0.0.1" . ${link('sv:connects :m, [ sv:at :n ; sv:address "10.0.0.1" ]')}`,
    ],
  ])('allow %s', async (_, text) => {
    expect(await check(text)).toMatchObject({ outcome: 'valid', warnings: [] });
  });

  it.each([
    [':r a request:Reservation .', 'empty-request r'],
    [':r sv:node :m .', 'missing-image m'],
    [':d a sv:Domain .', 'not-a-request d'],
    [':c a modify:ModifyReservation .', 'not-a-request c'],
  ])('refuse the document %s', async (text, fault) => {
    expect(brief(readRequest(await turtle(text)).reasons)).toEqual([fault]);
  });
});

describe("an operator's rules", () => {
  const rulesOf = (text) => loadRules([folderOf({ 'own.rq': text })]);
  const HEAD = '# code: too-fast\n# severity: error\n# message: {?element} asks for {?rate}.\n';
  const QUERY =
    'PREFIX layer: <http://geni-orca.renci.org/owl/layer.owl#>\nSELECT * { ?element layer:bandwidth ?rate FILTER (?rate > 1e9) }';

  it('see numbers however they were written', async () => {
    const { reasons } = await check(
      ':l layer:bandwidth "2 Gbit/s" .',
      rulesOf(`\uFEFF${(HEAD + QUERY).replaceAll('\n', '\r\n')}`),
    );
    expect(reasons).toMatchObject([{ code: 'too-fast', message: 'l asks for 2000000000.' }]);
  });

  it('may be about advertisements', async () => {
    const knowledge = new KnowledgeBase(rulesOf(`# for: advertisement\n${HEAD}${QUERY}`));
    const { reasons } = knowledge.publish(
      'a',
      await turtle(':d a sv:Domain ; topology:hasInterface :p . :p layer:bandwidth "1e10" .'),
    );
    expect(brief(reasons)).toEqual(['too-fast p']);
  });

  it.each([
    [QUERY, /own\.rq: a rule needs a line "# code/],
    [HEAD.replace('error', 'fatal') + QUERY, /error or warning, not "fatal"/],
    [`${HEAD}# for: slices\n${QUERY}`, /not "slices"/],
    [`${HEAD}# when: x:y\n${QUERY}`, /no declared prefix/],
    [HEAD + QUERY.slice(0, -1), /own\.rq:5: syntax error near/],
    [HEAD + QUERY.replace('*', '?element'), /does not select \?rate/],
    [`${HEAD}ASK { ?element ?p ?rate }`, /is a SELECT or a CONSTRUCT query/],
  ])('are refused when broken: %#', (text, message) => {
    expect(() => rulesOf(text)).toThrow(message);
  });
});
