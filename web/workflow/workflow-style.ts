import type { StylesheetJson } from 'cytoscape';
import type { Palette } from '../graph/palette.ts';

export function workflowStyle(color: Palette): StylesheetJson {
  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } },
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        events: 'no',
        'font-family': color('sans'),
        'min-zoomed-font-size': 5,
        shape: 'round-rectangle',
        width: 'data(width)',
        height: 'data(height)',
        color: color('ink'),
        'font-size': 11.5,
        'line-height': 1.3,
        'text-wrap': 'wrap',
        'text-valign': 'center',
        'background-color': color('page'),
        'border-color': color('wire'),
        'border-width': 1,
      },
    },
    { selector: '.picks', style: { 'border-color': color('accent'), 'background-color': color('accent-wash') } },
    {
      selector: '.machine',
      style: { 'corner-radius': '20px', 'border-color': color('ink'), 'background-color': color('panel') },
    },
    {
      selector: '.task',
      style: { shape: 'rectangle', 'border-color': color('site'), 'background-color': color('panel') },
    },
    {
      selector: '.quiet',
      style: {
        color: color('muted'),
        'border-style': 'dashed',
        'border-color': color('wire'),
        'background-color': color('panel'),
      },
    },
    ...['good', 'busy', 'bad'].map((tone) => ({
      selector: `.${tone}`,
      style: { 'border-color': color(tone), 'background-color': color(`${tone}-wash`) },
    })),
    {
      selector: 'edge',
      style: {
        events: 'no',
        width: 1.25,
        'curve-style': 'bezier',
        'line-color': color('wire'),
        'target-arrow-color': color('wire'),
        'arrow-scale': 0.75,
      },
    },
    { selector: '.across', style: { 'source-endpoint': '50% 0', 'target-endpoint': '-50% 0' } },
    { selector: '.down', style: { 'source-endpoint': '0 50%', 'target-endpoint': '0 -50%' } },
    { selector: '.arrow', style: { 'target-arrow-shape': 'triangle' } },
    { selector: '.lane', style: { shape: 'rectangle', 'border-width': 0, 'background-color': color('wire') } },
  ] as StylesheetJson;
}
