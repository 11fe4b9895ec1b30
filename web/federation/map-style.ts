import type { Css, Singular, StylesheetJson } from 'cytoscape';
import type { DomainView } from '../api/types.ts';
import type { Palette } from '../graph/palette.ts';

/** Each role has a shape as well as a colour. */
const ROLE_SHAPES: Readonly<Record<DomainView['role'], [shape: Css.NodeShape, size: number]>> = {
  site: ['round-rectangle', 17],
  exchange: ['round-diamond', 25],
  multipoint: ['round-hexagon', 24],
  transit: ['ellipse', 13],
};

const scaled =
  (size: number) =>
  (element: Singular): number =>
    size * (element.hasClass('magnified') ? (element.data('scale') ?? 1) : 1);

export function mapStyle(color: Palette): StylesheetJson {
  const text = { label: 'data(label)', 'font-family': color('sans'), 'min-zoomed-font-size': 10 };
  const chip = (ink: string, paper: string) =>
    ({
      ...text,
      color: color(ink),
      'font-size': scaled(11),
      'font-weight': 600,
      'text-background-color': color(paper),
      'text-background-opacity': 1,
      'text-background-shape': 'roundrectangle',
      'text-background-padding': (element: Singular) => `${scaled(3)(element)}px`,
    }) as const;
  const halo = (name: string) =>
    ({
      'underlay-color': color(name),
      'underlay-opacity': 0.2,
      'underlay-padding': scaled(8),
      'underlay-shape': 'ellipse',
    }) as const;

  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } as Css.Core },
    { selector: 'node, edge', style: { 'overlay-opacity': 0, 'z-index-compare': 'manual' } },
    {
      selector: '.domain',
      style: {
        ...text,
        color: color('ink'),
        'font-size': scaled(12),
        'text-valign': 'bottom',
        'text-margin-y': scaled(4),
        'text-outline-color': color('panel'),
        'text-outline-width': scaled(2.5),
        'text-events': 'yes',
        'z-index': 1,
        'border-color': color('panel'),
        'border-width': scaled(2),
      },
    },
    ...Object.entries(ROLE_SHAPES).map(([role, [shape, size]]) => ({
      selector: `.${role}`,
      style: { shape, width: scaled(size), height: scaled(size), 'background-color': color(role) },
    })),
    { selector: '.wire', style: { width: 1.25, 'line-color': color('wire'), 'curve-style': 'straight' } },
    { selector: '.wire.loaded', style: { width: 'mapData(load, 0, 1, 1.75, 6)', 'line-color': color('accent') } },
    { selector: '.wire.full', style: { 'line-color': color('busy') } },
    {
      selector: '.wire.selected',
      style: { 'underlay-color': color('accent'), 'underlay-opacity': 0.2, 'underlay-padding': 3 },
    },
    {
      selector: 'node.loaded',
      style: { 'outline-color': color('accent'), 'outline-width': 'mapData(load, 0, 1, 1, 3)' },
    },
    { selector: 'node.full', style: { 'outline-color': color('busy') } },
    { selector: 'node.selected', style: { ...halo('accent'), 'font-weight': 700 } },
    { selector: 'node.aside', style: { 'background-opacity': 0.3, color: color('faint'), 'font-size': 11 } },
    { selector: 'edge.aside', style: { 'line-color': color('line') } },
    { selector: '.wire.failed', style: { width: 2.5, 'line-color': color('bad'), 'line-style': 'dashed' } },
    { selector: '.wire.maintenance-due', style: { width: 2, 'line-color': color('busy'), 'line-style': 'dotted' } },
    { selector: '.wire.in-maintenance', style: { width: 2.5, 'line-color': color('busy'), 'line-style': 'dashed' } },
    {
      selector: 'node.maintenance-due',
      style: { 'border-color': color('busy'), 'border-width': scaled(4), 'border-style': 'dotted' },
    },
    { selector: 'node.in-maintenance', style: { ...halo('busy'), color: color('busy') } },
    {
      selector: 'node.impaired',
      style: { 'border-color': color('bad'), 'border-width': scaled(4), 'border-style': 'dotted' },
    },
    { selector: 'node.failed', style: { ...halo('bad'), 'background-color': color('bad'), color: color('bad') } },
    { selector: 'node.used', style: { 'font-weight': 600, 'z-index': 3 } },
    {
      selector: '.route',
      style: {
        ...chip('accent', 'accent-wash'),
        width: scaled(3),
        'line-color': color('accent'),
        'curve-style': 'bezier',
        'control-point-step-size': 44,
        'z-index': 2,
      },
    },
    { selector: '.route.backup', style: { width: scaled(2), 'line-style': 'dashed', 'line-dash-pattern': [6, 4] } },
    { selector: '.route.blamed', style: { ...chip('panel', 'bad'), width: scaled(4), 'line-color': color('bad') } },
    { selector: 'node.blamed', style: { ...halo('bad'), color: color('bad') } },
    {
      selector: '.flag',
      style: {
        ...chip('panel', 'ink'),
        width: 1,
        height: 1,
        'background-opacity': 0,
        'text-valign': 'bottom',
        'text-margin-y': scaled(34),
        'z-index': 4,
        events: 'no',
      },
    },
    { selector: '.domain.above', style: { 'text-valign': 'top', 'text-margin-y': scaled(-4) } },
    { selector: '.flag.above', style: { 'text-valign': 'top', 'text-margin-y': scaled(-32) } },
    { selector: '.flag.blamed', style: { ...chip('panel', 'bad'), 'underlay-opacity': 0 } },
    { selector: '.crowded', style: { 'text-opacity': 0, 'text-background-opacity': 0, 'text-events': 'no' } },
  ] as StylesheetJson;
}
