import { inTurn, type Rule } from '../mapping/rule.ts';
import { attribute } from '../mapping/values.ts';
import { AFFINITIES } from './constraints.ts';
import { DERIVED } from './derived.ts';
import { GUID } from './identity.ts';
import { links } from './link.ts';
import { NODES } from './node.ts';
import { PATHS } from './paths.ts';
import { FIXED_ENDS } from './stitch-ends.ts';
import { TERM } from './term.ts';

const reservation = (linkRules: Rule): Rule =>
  inTurn([DERIVED, NODES, linkRules, PATHS, FIXED_ENDS, AFFINITIES, TERM, GUID]);

export const REQUEST = reservation(links());

/** A manifest is its request with the results filled in. ORCA states a link's tag as its label. */
export const MANIFEST = reservation(links(attribute('vlantag', 'rdfs:label')));
