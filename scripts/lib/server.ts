/** A static server on loopback, to which a page can hand a result. */

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, normalize } from 'node:path';
import { json } from 'node:stream/consumers';

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export interface Site {
  /** The folder to serve. */
  root: string;
  /** Headers for every file. */
  headers?: Record<string, string>;
  /** By default a free one. */
  port?: number;
}

export interface Server {
  /** The address of the root, with a closing slash. */
  url: string;
  /** The next JSON value that a page sends with `fetch('/result', { method: 'POST', body })`. */
  nextResult(): Promise<unknown>;
  close(): void;
}

/** Serves a folder. */
export async function serve({ root, headers, port = 0 }: Site): Promise<Server> {
  let deliver: ((result: Promise<unknown>) => void) | undefined;

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(new URL(request.url ?? '/', 'http://127.0.0.1').pathname);
    if (request.method === 'POST' && path === '/result') {
      const result = json(request);
      deliver?.(result);
      await result;
      response.writeHead(204).end();
      return;
    }
    // An absolute path cannot climb above its root once it is normalised.
    const file = join(root, normalize(path), path.endsWith('/') ? 'index.html' : '');
    const body = await readFile(file);
    const type = TYPES[extname(file)] ?? 'application/octet-stream';
    response.writeHead(200, { 'Content-Type': type, ...headers }).end(body);
  }

  const server = createServer((request, response) => {
    respond(request, response).catch(() => response.writeHead(404).end());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    nextResult: () =>
      new Promise((resolve) => {
        deliver = resolve;
      }),
    close: () => server.close().closeAllConnections(),
  };
}
