import type { StylesheetJson } from 'cytoscape';

/** Gives the value of one of the page's CSS variables, which a canvas cannot use by name. */
export type Palette = (name: string) => string;

export type GraphStyle = (palette: Palette) => StylesheetJson;

export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export function currentPalette(): Palette {
  const variables = getComputedStyle(document.documentElement);
  return (name) => variables.getPropertyValue(`--${name}`).replaceAll('"', '');
}
