import { formatTime } from '../../model/units.ts';
import { type GraphBuilder, literal, type Statements } from '../../ontology/graph-builder.ts';
import { type TermName, term } from '../../ontology/terms.ts';

/** What is known of a slice once it is booked. A dry run has none of it. */
export interface SliceFacts {
  readonly id?: string;
  readonly name?: string;
  readonly owner?: string;
  readonly state?: string;
  /** The granted term, in milliseconds since 1970. */
  readonly start?: number;
  readonly end?: number;
}

/** ORCA's nearest words for a slice's state: that of each reservation, and that of the whole. */
function orcaStates(state: string | undefined): readonly [reservation: TermName, slice: TermName] | undefined {
  switch (state) {
    case undefined:
      return undefined;
    case 'active':
      return ['request:Active', 'geni:ready'];
    case 'failed':
      return ['request:Failed', 'geni:failed'];
    case 'closed':
    case 'expired':
    case 'lapsed':
      return ['request:Closed', 'geni:unknown'];
    default:
      return ['request:Ticketed', 'geni:configuring'];
  }
}

export function reservationState({ state }: SliceFacts): Statements {
  const states = orcaStates(state);
  return states ? { 'request:hasReservationState': term(states[0]) } : {};
}

export function describeSlice(graph: GraphBuilder, manifest: string, reservation: string, slice: SliceFacts): void {
  const instant = (name: string, time: number | undefined): string | undefined =>
    time === undefined
      ? undefined
      : graph.describe(`${manifest}/term/${name}`, {
          'rdf:type': term('time:Instant'),
          'time:inXSDDateTime': literal(formatTime(time), 'xsd:dateTime'),
        });
  const [beginning, end] = [instant('beginning', slice.start), instant('end', slice.end)];
  const states = orcaStates(slice.state);
  graph.describe(reservation, {
    'topology:hasGUID': literal(slice.id),
    'topology:hasName': literal(slice.name),
    'geni:hasSliceGeniState': states && term(states[1]),
    'sv:sliceState': literal(slice.state),
    'request:hasTerm':
      (beginning ?? end) &&
      graph.describe(`${manifest}/term`, {
        'rdf:type': term('time:Interval'),
        'time:hasBeginning': beginning,
        'time:hasEnd': end,
      }),
  });
}
