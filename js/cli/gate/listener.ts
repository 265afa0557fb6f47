/** A port that the gate serves, from its opening to the end of its last answer. */

import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { tell } from '../commands.js';
import type { Address } from './settings.js';

/** For how many milliseconds the rest of a body is dropped after its answer, so that the sender can read that. */
const LINGER = 5000;

/** How many requests may wait on one connection. */
const MAX_WAITING = 16;

export class Listener {
  readonly #server: Server;
  readonly #waiting = new WeakMap<Socket, number>();
  #answering = 0;

  /** @param timeout - For how many milliseconds the upstream may be silent. */
  constructor(serve: RequestListener, timeout: number) {
    this.#server = createServer({
      // An upload takes as long as it takes, so long as it moves.
      requestTimeout: 0,
      headersTimeout: 60_000,
      // Longer than a load balancer's usual minute, so that it never sends on a connection that is closing.
      keepAliveTimeout: 65_000,
      insecureHTTPParser: false,
    });
    // Node would hide the headers past this count, and still obey a `Content-Length` among them.
    this.#server.maxHeadersCount = 0;
    // The upstream's time runs out first, so that the visitor is told.
    this.#server.timeout = timeout + LINGER;
    this.#server.on('request', (incoming, outgoing) => {
      this.#awaitTurn(incoming, outgoing, () => {
        this.#watch(incoming, outgoing);
        try {
          serve(incoming, outgoing);
        } catch (error) {
          // One request must not end the process. The message could quote it, and the code cannot.
          tell(
            `A request failed: ${(error as NodeJS.ErrnoException).code ?? (error as Error).name}`,
          );
          outgoing.destroy();
        }
      });
    });
  }

  /** Resolves to its URL. */
  async open({ host, port }: Address): Promise<string> {
    await once(this.#server.listen(port, host), 'listening');
    const bound = this.#server.address() as AddressInfo;
    return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
  }

  /** Takes no more connections, and gives the answers under way `grace` milliseconds to end. */
  async close(grace: number): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    const timer = setTimeout(() => this.#server.closeAllConnections(), grace);
    this.#closeIfDone();
    await closed;
    clearTimeout(timer);
  }

  /** Requests that come in a row on one connection wait, or one visitor could open thousands upstream. */
  #awaitTurn({ socket }: IncomingMessage, outgoing: ServerResponse, start: () => void): void {
    if (outgoing.socket) {
      start();
      return;
    }
    const count = (change: number): number => {
      const waiting = (this.#waiting.get(socket) ?? 0) + change;
      this.#waiting.set(socket, waiting);
      return waiting;
    };
    if (count(1) > MAX_WAITING) socket.destroy();
    outgoing.once('socket', () => {
      count(-1);
      // Node is still handing the connection over, and would finish an answer that ended now twice.
      process.nextTick(start);
    });
  }

  #watch(incoming: IncomingMessage, outgoing: ServerResponse): void {
    this.#answering++;
    outgoing.once('close', () => {
      this.#answering--;
      this.#closeIfDone();
      if (incoming.complete) return;
      setTimeout(() => incoming.complete || incoming.socket.destroy(), LINGER).unref();
    });
  }

  #closeIfDone(): void {
    if (!this.#server.listening && this.#answering === 0) this.#server.closeAllConnections();
  }
}
