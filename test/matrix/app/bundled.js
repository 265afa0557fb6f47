import { createProverWorker } from 'zkdilithium/credentials/worker';
import * as entries from './by-name.js';
import { answerOf, post } from './post.js';
import { probeAll } from './probe-all.js';
import { probeCredentials } from './probe-credentials.js';

post(async () => ({
  page: {
    ...(await probeAll(entries)),
    proverWorker: await probeCredentials(entries.credentials, createProverWorker()),
  },
  worker: await answerOf(
    new Worker(new URL('./bundled-worker.js', import.meta.url), { type: 'module' }),
  ),
}));
