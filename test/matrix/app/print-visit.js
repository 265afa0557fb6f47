import { probeVisit } from './probe-visit.js';

console.log(JSON.stringify(await probeVisit()));
