/** The answers that the gate writes itself. */

import type { ServerResponse } from 'node:http';

export function answerText(outgoing: ServerResponse, status: number, text: string): void {
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' };
  outgoing.writeHead(status, headers).end(`${text}\n`);
}
