import * as entries from './by-path.js';
import { answer } from './post.js';
import { probeAll } from './probe-all.js';

answer(() => probeAll(entries));
