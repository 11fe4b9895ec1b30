// Loads everything, and then opens a ledger at the word, so that several processes do so at the same moment.
import { once } from 'node:events';
import { openLedger } from '../../../dist/leasing/ledger/open.js';

await (await openLedger()).close();
process.send('ready');
await once(process, 'message');
const location = JSON.parse(process.argv[2]);
// Processes collide over a new file only now and then, so they make many.
const locations = location.data
  ? Array.from({ length: 40 }, (_, n) => ({ data: `${location.data}/${n}` }))
  : [location];
for (const each of locations) await (await openLedger(each)).close();
process.disconnect();
