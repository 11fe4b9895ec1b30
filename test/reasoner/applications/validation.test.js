import { describe, expect, it } from 'vitest';
import { readRequest } from '../../../reasoner/read-request.ts';
import { groups } from '../../embedder/applications/support.js';
import { brief, json } from '../support/documents.js';

const BASE = groups(
  { a: 2, b: 2, own: undefined },
  { a: { endpoints: { id: '#out', targets: '1-2' } }, b: { endpoints: { id: '#in' } } },
);
const read = async (fields) => readRequest(await json({ ...BASE, ...fields }));
const channel = (fields) => ({ channels: { id: '#c', from: '#a', to: '#b', ...fields } });
const process = (fields) => ({ id: '#p', on: '#a', command: ['true'], ...fields });
const software = (fields) => ({ software: { id: '#s', on: '#a', url: 'https://packages.example/x.tar', ...fields } });

describe('an application', () => {
  it.each([
    ['incomplete-part c', channel({ to: undefined })],
    ['bad-reference c', channel({ to: '#bb' })],
    ['bad-reference c', channel({ to: '#lan' })],
    ['unreadable-value c', channel({ targets: '3-1' })],
    ['unreadable-value c', channel({ targets: -1 })],
    ['unreadable-value c', channel({ pattern: 'round-robin' })],
    ['conflicting-values c', channel({ targets: [1, 2, 3] })],
    ['bound-widened c', channel({ from: '#out', targets: '1-3' })],
    [
      'bound-widened n',
      { ...channel({ from: '#out', targets: 1 }), deployment: { id: '#n', channel: '#c', targets: 2 } },
    ],
    ['bounds-conflict c', channel({ pattern: 'bijective', sources: 2 })],
    ['dependency-cycle a', { channels: [channel().channels, { from: '#b', to: '#a' }] }],
    ['misplaced-constraint a', groups({ a: 2 }, { a: { capacity: 2 } })],
    ['bad-facet b', { facets: { id: '#f', brings: '#b' } }],
    ['bad-facet c', { ...channel({ from: '#own', to: '#in' }), facets: [{ brings: '#own' }, { binds: '#in' }] }],
    ['bad-reference f', { facets: { id: '#f', binds: '#b' } }],
    ['bad-reference i', { instances: { id: '#i', facet: '#none' } }],
    ['out-of-range i', { facets: { id: '#f', brings: '#own' }, instances: { id: '#i', facet: '#f', perInstance: 0 } }],
    ['too-many-nodes own', { facets: { id: '#f', brings: '#own' }, instances: { facet: '#f', perInstance: 1e12 } }],
    ['bad-package s', software({ url: 'file:///srv/x.tar' })],
    ['bad-package s', software({ url: 'https://user@packages.example/x.tar' })],
    ['bad-package s', software({ fileName: '../x' })],
    ['bad-package s', software({ url: 'https://packages.example/..%2Fx' })],
    ['bad-command p', { processes: process({ command: [] }) }],
    ['bad-command p', { processes: process({ command: ['echo', 'a\0b'] }) }],
    ['bad-command p', { processes: process({ command: ['echo', 'x'.repeat(2 ** 17)] }) }],
    ['bad-predecessor p', { processes: [process({ after: '#q' }), process({ id: '#q', on: '#b' })] }],
    ['dependency-cycle p', { processes: process({ after: '#w' }), barriers: { id: '#w', after: '#p' } }],
    ['barrier-unreachable w', { barriers: { id: '#w', on: '#a', quorum: 3 } }],
    ['barrier-unreachable w', { barriers: { id: '#w' } }],
    ['conflicting-values a', groups({ a: 2 }, { a: { drawnFrom: 'ssh', resourceType: 'VM' } })],
    ['application-too-large c', { ...groups({ a: 5001, b: 5000 }), ...channel() }],
  ])('is refused with %s (case %#)', async (expected, fields) => {
    expect(brief((await read(fields)).reasons)).toEqual([expected]);
  });

  it('has the bounds that component, application and deployment all allow', async () => {
    const { request, warnings } = await read({
      ...channel({ from: '#out', sources: '0-9' }),
      deployment: { channel: '#c', targets: 2, sources: [1, 4] },
    });
    expect(warnings).toEqual([]);
    expect(request.application.channels).toMatchObject([
      { targets: { low: 2, high: 2 }, sources: { low: 1, high: 4 } },
    ]);
  });

  it('may have a cycle of channels if one is not ordered, and warns of targets with no address', async () => {
    const { outcome, warnings } = await read({
      links: [],
      channels: [channel().channels, { id: '#d', from: '#b', to: '#a', ordered: false }],
    });
    expect([outcome, ...brief(warnings)]).toEqual(['valid', 'no-peer-address c', 'no-peer-address d']);
  });
});
