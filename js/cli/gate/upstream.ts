/** Passes a request on to the protected server, and its answer back. Neither body is held in memory. */

import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import type { Attributes } from '../../credentials/types.js';
import { locateRoot } from '../../privacy-pass/unlinkable/server/site-address.js';
import { answerText } from './answers.js';
import { writeAnswerHeaders, writeRequestHeaders } from './headers.js';
import type { Target } from './paths.js';
import type { Settings } from './settings.js';

export interface Exchange {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
  target: Target;
  /** Told if the upstream fails, with a code such as `ECONNREFUSED`. */
  onFailure(code: string): void;
}

export class Upstream {
  readonly #settings: Settings;
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;

  constructor(settings: Settings) {
    const { protocol, hostname } = settings.upstream;
    this.#settings = settings;
    this.#client = protocol === 'https:' ? https : http;
    // Node would check the certificate against `Host`, which is the site's name and not the upstream's.
    const isAddress = hostname.startsWith('[') || isIP(hostname) !== 0;
    this.#agent = new this.#client.Agent({ servername: isAddress ? '' : hostname });
  }

  /** @param attributes - What the visitor showed. An open page has none. */
  forward({ incoming, outgoing, target, onFailure }: Exchange, attributes?: Attributes): void {
    const { name, upstream, timeout } = this.#settings;
    const site = locateRoot(name, incoming.headers['x-forwarded-proto'] !== 'https');
    const request = this.#client.request(upstream, {
      method: incoming.method,
      path: target.path + target.query,
      headers: writeRequestHeaders(incoming, site, attributes).flat() as never,
      agent: this.#agent,
      insecureHTTPParser: false,
      timeout,
    });
    let answer: IncomingMessage | undefined;
    let hasFailed = false;

    function fail(code = 'ECONNRESET'): void {
      if (hasFailed || outgoing.destroyed || answer?.complete) return;
      hasFailed = true;
      onFailure(code);
      request.destroy();
      // After a plain close, a client of HTTP/1.0 such as nginx would take the part for the whole.
      if (outgoing.headersSent) incoming.socket.resetAndDestroy();
      else answerText(outgoing, code === 'ETIMEDOUT' ? 504 : 502, 'the site does not answer');
    }

    request.on('response', (head) => {
      const { statusCode = 0 } = head;
      if (statusCode < 200 || statusCode > 599) return fail('BAD_STATUS');
      try {
        for (const header of writeAnswerHeaders(head, site, upstream)) {
          outgoing.appendHeader(...header);
        }
        outgoing.writeHead(statusCode);
      } catch {
        // Node reads some heads that it will not write.
        for (const header of outgoing.getHeaderNames()) outgoing.removeHeader(header);
        return fail('BAD_HEADER');
      }
      answer = head;
      // The head shares a packet with a body that is ready, and does not wait for one that is not.
      setImmediate(() => head.readableDidRead || outgoing.writableEnded || outgoing.flushHeaders());
      head.on('error', ({ code }: NodeJS.ErrnoException) => fail(code)).pipe(outgoing);
    });
    request.on('timeout', () => fail('ETIMEDOUT'));
    request.on('error', ({ code }: NodeJS.ErrnoException) => fail(code));
    request.on('close', () => {
      if (!answer) fail();
      // A visitor who is still sending may not read the answer until that is done.
      incoming.unpipe(request).resume();
    });
    outgoing.on('close', () => request.destroy());
    incoming.pipe(request);
  }
}
