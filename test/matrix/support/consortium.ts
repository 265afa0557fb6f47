/** The example's consortium, with a proxy before each party that records what it gets. */

import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { findPorts, PARTIES, startExample } from '../../../scripts/lib/example.js';
import { lastingWindow } from '../../privacy-pass/unlinkable-support.js';
import { PATIENCE, type Tab } from './drivers.js';

export const LIMIT = 2;

async function startRecorder(party, ports) {
  const seen = [];
  const recorder = { seen, failNextPost: false, beforePost: async () => {} };
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = await buffer(incoming);
    const record = { method, url, headers, body: body.toString('latin1') };
    seen.push(record);
    if (method === 'POST' && recorder.failNextPost) {
      recorder.failNextPost = false;
      return outgoing.writeHead(502, { 'content-type': 'text/html' }).end('<h1>Bad gateway</h1>');
    }
    if (method === 'POST') await recorder.beforePost();
    forward(
      { host: '127.0.0.1', port: ports[party], method, path: url, headers, agent: false },
      (answer) => {
        record.status = answer.statusCode;
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.rawHeaders));
      },
    )
      .on('error', () => outgoing.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `${party}.localhost:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  return Object.assign(recorder, {
    host,
    url: `http://${host}`,
    port: server.address().port,
    close,
  });
}

/**
 * The partners read the issuer's list at their start, and then only at `refreshNews`. So whatever
 * else the issuer gets, a browser has caused.
 */
export async function startConsortium(change = (text) => text) {
  // The recorders listen first, so that none takes a port that was found free for a party.
  const ports = {};
  const recorders = await Promise.all(
    PARTIES.slice(0, 4).map((party) => startRecorder(party, ports)),
  );
  Object.assign(ports, await findPorts(0));
  const [library, wallet, news, archive] = recorders;
  const window = lastingWindow();
  const edit = (text) =>
    change(text)
      .replace(/\w+\.localhost:800([1-4])/g, (_, at) => recorders[at - 1].host)
      .replace(
        /("?)issuerUrl"?: .http:\/\/127.0.0.1:8001./,
        `$1refresh$1: 1500, $1issuerUrl$1: "http://127.0.0.1:${library.port}"`,
      )
      .replace(/(limit"?: )3\b/, `$1${LIMIT}`)
      .replace(/(window"?: )86400/g, `$1${window}`)
      .replace(
        ".get('/', showFront)",
        "$&.put('/', (_, to) => origin.refresh().then(() => to.end()))",
      );
  const example = await startExample({ ports, edit });
  return {
    library,
    wallet,
    news,
    archive,
    ports,
    folder: example.folder,
    refreshNews: () => fetch(`http://127.0.0.1:${ports.news}/`, { method: 'PUT' }),
    async stop() {
      for (const { close } of recorders) close();
      await example.stop();
    },
  };
}

export const listPosts = ({ seen }) => seen.filter(({ method }) => method === 'POST');

/** What a member does in a tab. Each step waits until the page is ready for it. */
export function actAsMember(tab: Tab, { library }) {
  // It tries again after an error too, since in the middle of a navigation there is no page to ask.
  const until = (expression, value) =>
    vi.waitFor(async () => expect(await tab.evaluate(expression)).toBe(value), PATIENCE);
  const sees = (heading) => until(`document.querySelector('h1')?.textContent`, heading);
  async function press(text) {
    const xpath = `//*[self::a or self::button][starts-with(., "${text}")][not(@aria-disabled="true")]`;
    await until(
      `document.evaluate(${JSON.stringify(xpath)}, document, null, 3).booleanValue`,
      true,
    );
    await tab.click(xpath);
  }
  async function signIn(account) {
    await tab.go(`${library.url}/account`);
    if ((await tab.evaluate('document.title')).startsWith('City Libraries'))
      await press('Sign out');
    await press(account);
    await sees(`City Libraries: ${account}`);
  }
  return {
    until,
    sees,
    press,
    signIn,
    read: async () =>
      (await tab.evaluate(`document.querySelector('main').innerText`)).trim().split(/\n+/),
    async enrol(account) {
      await signIn(account);
      await press('Add your card');
      await press('Add card');
      await sees('Your card is ready');
    },
    /** From a partner's front page, by way of its 401, into the wallet. */
    async follow(partner, title) {
      await tab.go(`${partner.url}/`);
      await press(title);
      await sees('This page is for members');
      await press('Continue with your wallet');
    },
  };
}
