import * as entries from './by-name.js';
import { answer } from './post.js';
import { probeAll } from './probe-all.js';

answer(() => probeAll(entries));
