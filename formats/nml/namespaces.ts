export const NML = 'http://schemas.ogf.org/nml/2013/05/base#';
export const ETHERNET = 'http://schemas.ogf.org/nml/2012/10/ethernet';
export const SERVICE_DEFINITION = 'http://schemas.ogf.org/nsi/2013/12/services/definition';

/** The one kind of connection on offer: an Ethernet VLAN between two ports. */
export const VLAN_SERVICE = 'http://services.ogf.org/nsi/2013/12/descriptions/EVTS.A-GOLE';
