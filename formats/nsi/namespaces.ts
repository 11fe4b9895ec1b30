export const SOAP = 'http://schemas.xmlsoap.org/soap/envelope/';
export const HEADERS = 'http://schemas.ogf.org/nsi/2013/12/framework/headers';
export const FRAMEWORK = 'http://schemas.ogf.org/nsi/2013/12/framework/types';
export const CONNECTION = 'http://schemas.ogf.org/nsi/2013/12/connection/types';
export const POINT_TO_POINT = 'http://schemas.ogf.org/nsi/2013/12/services/point2point';
export const DISCOVERY = 'http://schemas.ogf.org/nsi/2014/02/discovery/nsa';
/** Followed by the name of the operation. */
export const SOAP_ACTION = 'http://schemas.ogf.org/nsi/2013/12/connection/service/';

/** The protocol version of a call and its reply, and that of a callback. */
export const PROVIDER_VERSION = 'application/vnd.ogf.nsi.cs.v2.provider+soap';
export const REQUESTER_VERSION = 'application/vnd.ogf.nsi.cs.v2.requester+soap';
export const TOPOLOGY_TYPE = 'application/vnd.ogf.nsi.topology.v2+xml';
