import { formatTime } from '../../model/units.ts';
import { type XmlElement, xmlElement } from '../../ontology/xml.ts';
import { writeXml } from '../../ontology/xml-writer.ts';
import type { Connection, Criteria, Header, Report, Selection } from './connection.ts';
import type { NsiError } from './errors.ts';
import { CONNECTION, FRAMEWORK, HEADERS, POINT_TO_POINT, SOAP } from './namespaces.ts';

const PREFIXES = { soap: SOAP, header: HEADERS, ctypes: CONNECTION, ftypes: FRAMEWORK, p2p: POINT_TO_POINT };

type Child = XmlElement | undefined;

/** Only the top elements of NSI's messages have a namespace. */
export const group = (name: string, ...children: Child[]): XmlElement => xmlElement('', name, {}, children);

export const field = (name: string, value: string | number | boolean | undefined): Child =>
  value === undefined ? undefined : xmlElement('', name, {}, [String(value)]);

export const message = (name: string, children: readonly Child[] = []): XmlElement =>
  xmlElement(CONNECTION, name, {}, children);

export function writeEnvelope(version: string, header: Header | undefined, body: XmlElement): string {
  const nsiHeader =
    header &&
    xmlElement(HEADERS, 'nsiHeader', {}, [
      field('protocolVersion', version),
      field('correlationId', header.correlationId),
      field('requesterNSA', header.requester),
      field('providerNSA', header.provider),
    ]);
  const parts = [xmlElement(SOAP, 'Header', {}, [nsiHeader]), xmlElement(SOAP, 'Body', {}, [body])];
  return writeXml(xmlElement(SOAP, 'Envelope', {}, parts), { prefixes: PREFIXES });
}

export function fault(provider: string, error: NsiError): XmlElement {
  return xmlElement(SOAP, 'Fault', {}, [
    field('faultcode', 'soap:Server'),
    field('faultstring', error.message),
    group('detail', { ...exception(provider, error), uri: FRAMEWORK }),
  ]);
}

export function exception(provider: string, error: NsiError, connectionId?: string): XmlElement {
  const variables = Object.entries(error.variables)
    .filter(([, value]) => value !== undefined)
    .map(([type, value]) => xmlElement('', 'variable', { type }, [field('value', value)]));
  return group(
    'serviceException',
    field('nsaId', provider),
    field('connectionId', connectionId),
    field('errorId', error.errorId),
    field('text', error.message),
    variables.length > 0 ? group('variables', ...variables) : undefined,
  );
}

/** What a confirmation and a summary both begin with. */
export function description(connection: Connection, criteria: Criteria | undefined, children?: Child): Child[] {
  return [
    field('connectionId', connection.id),
    field('globalReservationId', connection.globalReservationId),
    field('description', connection.description),
    criteria && criteriaElement(criteria, children),
  ];
}

function criteriaElement(
  { version, serviceType, start, end, capacity, course }: Criteria,
  children: Child,
): XmlElement {
  const members = course.route.map((stp, order) => xmlElement('', 'orderedSTP', { order }, [field('stp', stp)]));
  const selection = (name: string, { type, conditions }: Selection): XmlElement =>
    xmlElement(
      '',
      name,
      { type },
      conditions.map(({ test, value }) => field(test, value)),
    );
  return xmlElement('', 'criteria', { version }, [
    group('schedule', field('startTime', start && formatTime(start)), field('endTime', formatTime(end))),
    field('serviceType', serviceType),
    children,
    xmlElement(POINT_TO_POINT, 'p2ps', {}, [
      field('capacity', capacity),
      field('directionality', course.directionality),
      field('symmetricPath', course.symmetricPath),
      field('sourceSTP', course.source),
      field('destSTP', course.destination),
      members.length > 0 ? group('ero', ...members) : undefined,
      ...course.parameters.map(({ type, value }) => xmlElement('', 'parameter', { type }, [value])),
      ...course.inclusions.map((one) => selection('inclusion', one)),
      ...course.exclusions.map((one) => selection('exclusion', one)),
    ]),
  ]);
}

export function states(connection: Connection): XmlElement {
  return group(
    'connectionStates',
    field('reservationState', connection.reservation),
    field('provisionState', connection.provision),
    field('lifecycleState', connection.lifecycle),
    dataPlaneStatus(connection),
  );
}

export function dataPlaneStatus({ dataPlane, committed }: Connection): XmlElement {
  return group(
    'dataPlaneStatus',
    field('active', dataPlane !== undefined),
    field('version', dataPlane?.version ?? committed?.version ?? 0),
    // Only an aggregator has children whose versions could differ.
    field('versionConsistent', true),
  );
}

/** A connection in the answer to a summary or a recursive query. With no children, the two are alike. */
export function summary(connection: Connection): XmlElement {
  return group(
    'reservation',
    // The schema lets an empty list of children be left out, but OpenNSA cannot read the answer then.
    ...description(connection, connection.committed ?? connection.held?.criteria, group('children')),
    field('requesterNSA', connection.header.requester),
    states(connection),
    field('notificationId', connection.notifications || undefined),
    field('resultId', connection.results || undefined),
  );
}

/** A result or a notification in the answer to the query for them. */
export function reportElement({ kind, number, correlationId, at, body }: Report): XmlElement {
  if (kind === 'notification') return body;
  const facts = [field('resultId', number), field('correlationId', correlationId), field('timeStamp', formatTime(at))];
  return group('result', ...facts, body);
}
