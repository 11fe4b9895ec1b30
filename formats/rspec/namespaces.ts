export const RSPEC = 'http://www.geni.net/resources/rspec/3';
export const RSPEC_2 = 'http://www.protogeni.net/resources/rspec/2';

/** Our own extension, for what NDL-OWL can say and RSpec cannot. */
export const SELVEDGE = 'urn:selvedge:rspec:1';

export const PROTOGENI = 'http://www.protogeni.net/resources/rspec/ext/';
export const EMULAB = `${PROTOGENI}emulab/1`;
export const JACKS = `${PROTOGENI}jacks/1`;
export const BOOT_SCRIPT = 'http://www.geni.net/resources/rspec/ext/postBootScript/1';
export const SLIVER_INFO = 'http://groups.geni.net/exogeni/attachment/wiki/RspecExtensions/sliver-info/1';
export const SLICE_INFO = 'http://groups.geni.net/exogeni/attachment/wiki/RspecExtensions/slice-info/1';
export const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance';

/** An extension with several spellings: all are read, and the first is written. */
export type Namespaces = readonly [string, ...string[]];

export const STITCHING: Namespaces = [
  'http://hpn.east.isi.edu/rspec/ext/stitch/0.1/',
  'http://www.geni.net/resources/rspec/ext/stitch/2/',
];

export const SHARED_VLAN: Namespaces = [
  'http://www.geni.net/resources/rspec/ext/shared-vlan/1',
  'http://www.protogeni.net/resources/rspec/ext/shared-vlan/1',
];
