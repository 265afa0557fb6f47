/** The health check and the counters, for a port that visitors cannot reach. */

import type { RequestListener } from 'node:http';
import type { UnlinkableOrigin } from '../../privacy-pass/unlinkable/server/origin.js';
import { answerText } from './answers.js';
import type { Journal } from './journal.js';

/** Health leaves the upstream out: all gates share it, so taking one of them away would not help. */
export function createMonitor(origin: UnlinkableOrigin, journal: Journal): RequestListener {
  return ({ url = '' }, outgoing) => {
    const [path] = url.split('?', 1);
    if (path === '/metrics') {
      outgoing.writeHead(200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
      outgoing.end(`${journal.formatCounters()}\n`);
    } else if (path === '/health') {
      origin.ready().then(
        () => answerText(outgoing, 200, 'ok'),
        (error: Error) => answerText(outgoing, 503, error.message),
      );
    } else {
      answerText(outgoing, 404, 'this port has /health and /metrics');
    }
  };
}
