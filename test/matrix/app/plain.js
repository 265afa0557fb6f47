import * as entries from './by-path.js';
import { answerOf, post } from './post.js';
import { probeAll } from './probe-all.js';

post(async () => ({
  page: await probeAll(entries),
  worker: await answerOf(
    new Worker(new URL('./plain-worker.js', import.meta.url), { type: 'module' }),
  ),
}));
