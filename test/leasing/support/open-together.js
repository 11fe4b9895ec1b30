// Loads everything, and then opens a ledger at the word, so that several processes do so at the same moment.
import { once } from 'node:events';
import { openLedger } from '../../../dist/leasing/ledger/open.js';

await (await openLedger()).close();
process.send('ready');
await once(process, 'message');
await (await openLedger(JSON.parse(process.argv[2]))).close();
process.disconnect();
