import * as entries from './by-name.js';
import { probeAll } from './probe-all.js';

probeAll(entries).then((report) => console.log(JSON.stringify(report)));
