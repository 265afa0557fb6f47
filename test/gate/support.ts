/** A real gate in a process of its own, and the ways to talk to it. */

import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, onTestFinished } from 'vitest';
import { launchGate, serveLocally, startLibrary } from '../../bench/harness/gate.js';
import { openBrowser } from '../privacy-pass/browser.js';
import { remove, temporaryFolder } from '../support/install.js';

export const library = await startLibrary();
afterAll(library.stop);

export const SITE = `https://${library.settings.name}`;
export const SHOWN = Buffer.from('{"branch":"Hafenstraße"}').toString('base64url');

/** Answers with what it got. */
export async function echo(incoming, outgoing) {
  const { method, url, headersDistinct } = incoming;
  const body = await text(incoming).catch(() => 'broken');
  const answer = JSON.stringify({ method, url, headers: headersDistinct, body });
  outgoing.setHeader('content-length', Buffer.byteLength(answer)).end(answer);
}

/** @param onEnd - Takes what has to be undone. */
export async function startUpstream(listener = echo, port = 0, onEnd = onTestFinished) {
  const seen = [];
  const upstream = await serveLocally((incoming, outgoing) => {
    seen.push(incoming.url);
    listener(incoming, outgoing);
  }, port);
  onEnd(upstream.stop);
  return { ...upstream, seen };
}

export async function startGate(settings, { folder, onEnd = onTestFinished, ...options } = {}) {
  const home = folder ?? temporaryFolder();
  if (!folder) onEnd(() => remove(home));
  const gate = await launchGate(home, { ...library.settings, ...settings }, options);
  onEnd(() => gate.stop());
  return { ...gate, folder: home };
}

/** A `fetch` that takes the site's address to a server on loopback, as a proxy that ends TLS would. */
export const routeTo = (findUrl) => (request) =>
  fetch(request.url.replace(SITE, findUrl()), request);

/** A new member's browser. `findUrl` gives the server for each request. */
export async function openMember(findUrl, terms = {}) {
  const { account, client } = await library.enrol(terms);
  const options = { ...client, fetch: routeTo(findUrl) };
  return { account, options, ...openBrowser(options.fetch, options) };
}

/** Sends a request byte for byte, which `fetch` would tidy up first. */
export async function sendRaw({ url }, line, headers = [], body = '') {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  await once(socket, 'connect');
  const head = [`${line} HTTP/1.1`, 'Host: archive.example', 'Connection: close', ...headers];
  socket.write(`${head.join('\r\n')}\r\n\r\n${body}`, 'latin1');
  const answer = await text(socket);
  const end = answer.indexOf('\r\n\r\n');
  return {
    status: Number(answer.slice(9, 12)),
    head: answer.slice(0, end),
    body: answer.slice(end + 4),
  };
}
