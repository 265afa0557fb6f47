import * as entries from './by-path.js';
import { post } from './post.js';
import { probeRefusals } from './probe-refusals.js';

post(() => probeRefusals(entries));
