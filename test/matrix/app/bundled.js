import * as entries from './by-name.js';
import { answerOf, post } from './post.js';
import { probeAll } from './probe-all.js';

post(async () => ({
  page: await probeAll(entries),
  worker: await answerOf(
    new Worker(new URL('./bundled-worker.js', import.meta.url), { type: 'module' }),
  ),
}));
