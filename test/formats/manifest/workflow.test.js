import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stagesOf } from '../../../formats/manifest/stages.ts';
import { workflowDot } from '../../../formats/manifest/workflow-dot.ts';
import { describeWith } from '../../support/requirements.js';
import { domain, workflows } from './plans.js';

const step = (id, fields) => ({
  id,
  kind: 'circuit',
  domain: domain('east'),
  after: [],
  produces: [],
  consumes: [],
  ...fields,
});

describe('stages', () => {
  it('hold each step once, in the round after the latest that it waits for', () => {
    const isEarliest = fc.property(workflows, (workflow) => {
      const stages = stagesOf(workflow);
      const round = new Map(stages.flatMap((stage, number) => stage.map(({ id }) => [id, number])));
      expect(stages.flat()).toHaveLength(workflow.steps.length);
      for (const { id, after } of workflow.steps) {
        expect(round.get(id)).toBe(Math.max(-1, ...after.map((earlier) => round.get(earlier))) + 1);
      }
    });
    fc.assert(isEarliest, { seed: 4 });
  });
});

describe('DOT', () => {
  it('names the label on an arrow that hands on a tag, and dashes one that only orders', () => {
    const steps = [
      step('wire', { produces: [{ label: 'tag0', planned: 10 }] }),
      step('a', { kind: 'node', after: ['wire'], consumes: [{ label: 'tag0' }] }),
      step('b', { kind: 'node', after: ['a'], consumes: [{ label: 'tag1', planned: 7 }] }),
    ];
    expect(workflowDot({ steps }).split('\n').slice(2, -2)).toEqual([
      '  s0 [shape=box, label="wire\\nproduces tag0 = 10"];',
      '  s1 [shape=ellipse, label="a\\nat east"];',
      '  s2 [shape=ellipse, label="b\\nat east\\nis given tag1 = 7"];',
      '  s0 -> s1 [label="tag0"];',
      '  s1 -> s2 [style=dashed];',
    ]);
  });
});

describeWith('Graphviz', spawnSync('dot', ['-V']).status === 0)('Graphviz', () => {
  it('draws names exactly as they were typed', () => {
    const names = ['"]; x -> y [label="', 'back\\', '\\N \\n', '&lt; <b>', 'é漢', 'node'];
    const { stdout } = spawnSync('dot', ['-Tjson'], { input: workflowDot({ steps: names.map((name) => step(name)) }) });
    const drawn = JSON.parse(stdout).objects.map(({ _ldraw_ }) => _ldraw_.find(({ op }) => op === 'T').text);
    expect(drawn).toEqual(names);
  });
});
