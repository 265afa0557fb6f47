import * as entries from './by-name.js';
import { probeRefusals } from './probe-refusals.js';

console.log(JSON.stringify(probeRefusals(entries)));
