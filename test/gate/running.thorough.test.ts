/** The gate over time: streams, failures, restarts, its log and its end. */

import { once } from 'node:events';
import fs from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Listener } from '../../js/cli/gate/listener.js';
import { listLinks, NAVIGATION } from '../privacy-pass/browser.js';
import { silenceErrors } from '../privacy-pass/guarded-sites.js';
import { startRedis } from '../privacy-pass/processes.js';
import { copyOf } from '../privacy-pass/unlinkable-support.js';
import { remove, temporaryFolder } from '../support/install.js';
import { echo, library, openMember, SITE, sendRaw, startGate, startUpstream } from './support.js';

const open = ['/open/*'];
const waitFor = (check) => vi.waitFor(check, { timeout: 60_000 });
const fetchStatus = async (url) => (await fetch(url)).status;
const readLog = ({ output }) => output.log.map((line) => JSON.parse(line));

/** A gate whose upstream leaves every answer to the test. */
async function startByHand(settings = {}) {
  const upstream = await startUpstream(() => {});
  const gate = await startGate({ upstream: upstream.url, open, ...settings });
  /** Resolves once the upstream has the head. */
  async function begin(method = 'GET') {
    const sent = request(`${gate.url}/open/a`, { method }).on('error', () => {});
    if (method === 'GET') sent.end();
    else sent.write('first');
    const [incoming, outgoing] = await once(upstream.server, 'request');
    return { sent, incoming, outgoing };
  }
  return { gate, begin };
}

test('both bodies stream, and either side can break off', async () => {
  const { gate, begin } = await startByHand();
  const both = await begin('POST');
  expect(`${await once(both.incoming, 'data')}`).toBe('first');
  both.outgoing.flushHeaders();
  const [answer] = await once(both.sent, 'response');
  both.outgoing.write('early');
  expect(`${await once(answer, 'data')}`).toBe('early');
  both.sent.end('last');
  expect(`${await once(both.incoming, 'data')}`).toBe('last');

  both.outgoing.destroy();
  await expect(text(answer)).rejects.toThrow('aborted');

  const left = await begin('POST');
  left.sent.destroy();
  await expect(text(left.incoming)).rejects.toThrow('aborted');

  const early = await begin('POST');
  early.outgoing.writeHead(413).end('too large');
  const [refusal] = await once(early.sent, 'response');
  expect([refusal.statusCode, await text(refusal)]).toEqual([413, 'too large']);

  for (const junk of [
    'HTTP/1.1 099 Odd\r\n\r\n',
    'HTTP/1.1 101 Up\r\nUpgrade: a\r\nConnection: upgrade\r\n\r\n',
    'junk',
    '',
  ]) {
    const { sent, incoming } = await begin();
    incoming.socket.end(junk);
    expect((await once(sent, 'response'))[0].statusCode).toBe(502);
  }
  await waitFor(() => expect(gate.output.log).toHaveLength(7));
  expect(readLog(gate).filter(({ upstream }) => upstream)).toHaveLength(5);
});

describe('a listener', () => {
  /** Its answers are left to the test. `send` writes so many requests at once on one connection. */
  async function listen(check = () => {}) {
    const answers = [];
    const listener = new Listener((_, outgoing) => answers.push(outgoing) && check(), 600_000);
    const { port } = new URL(await listener.open({ host: '127.0.0.1', port: 0 }));
    onTestFinished(() => listener.close(0));
    function send(count) {
      const socket = connect(Number(port), '127.0.0.1');
      socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(count));
      return text(socket).catch(() => '');
    }
    return { answers, listener, send };
  }

  test('serves the requests of one connection in turn, and drops one that heaps them up', async () => {
    const { answers, listener, send } = await listen();
    const received = send(3);
    for (const turn of [0, 1, 2]) {
      await waitFor(() => expect(answers).toHaveLength(turn + 1));
      answers[turn].end(`<${turn}>`);
    }
    expect(await send(100)).toBe('');
    expect(answers).toHaveLength(4);
    // With no answer under way, it does not use its time.
    await listener.close(600_000);
    expect((await received).match(/<\d>/g)).toEqual(['<0>', '<1>', '<2>']);
  });

  test('drops a request that throws, and does not quote it', async () => {
    const log = silenceErrors();
    const { send } = await listen(() => {
      throw new TypeError('alice is no header');
    });
    expect(await send(1)).toBe('');
    expect(log.mock.calls).toEqual([['A request failed: TypeError']]);
  });

  test('cuts an answer off when its time at a shutdown is over', async () => {
    const { answers, listener, send } = await listen();
    const received = send(1);
    await waitFor(() => expect(answers).toHaveLength(1));
    await listener.close(1);
    expect(await received).toBe('');
  });
});

test('a silent upstream gives 504', async () => {
  const { gate } = await startByHand({ timeout: 1 });
  expect(await fetchStatus(`${gate.url}/open/a`)).toBe(504);
});

test('passes and the limit outlast a crash of the gate and a restart of the upstream', async () => {
  const upstream = await startUpstream();
  const settings = { upstream: upstream.url, limit: 1 };
  let gate = await startGate(settings);
  expect(fs.statSync(join(gate.folder, 'gate.db')).mode & 0o777).toBe(0o600);
  const member = await openMember(() => gate.url, settings);
  const wallet = await copyOf(member.options.wallet);
  expect((await member.enter(`${SITE}/1`)).status).toBe(200);

  await upstream.stop();
  expect((await member.open(`${SITE}/1`)).status).toBe(502);
  await startUpstream(echo, upstream.port);
  expect((await member.open(`${SITE}/1`)).status).toBe(200);

  await gate.stop();
  gate = await startGate(settings, gate);
  expect((await member.open(`${SITE}/1`)).status).toBe(200);
  expect((await member.enter(`${SITE}/2`, { wallet })).status).toBe(429);
});

test('two gates on one Redis keep one limit, and wait for it while it is away', async () => {
  const [redis, upstream] = [await startRedis(), await startUpstream()];
  onTestFinished(redis.stop);
  const settings = { upstream: upstream.url, limit: 1, store: { redis: redis.url }, monitor: 0 };
  const gates = await Promise.all([startGate(settings), startGate(settings)]);
  let turn = 0;
  const member = await openMember(() => gates[turn++ % 2].url, settings);
  const form = await member.fillForm(await member.open(`${SITE}/1`));
  const answers = await Promise.all(gates.map(() => member.post(SITE, form)));
  expect(answers.map(({ status }) => status).sort()).toEqual([303, 429]);
  for (const _ of gates) expect((await member.open(`${SITE}/1`)).status).toBe(200);

  const checkHealth = (status) =>
    waitFor(async () => {
      for (const { monitor } of gates) expect(await fetchStatus(`${monitor}/health`)).toBe(status);
    });
  await redis.crash(async () => {
    await checkHealth(503);
    expect((await member.post(SITE, form)).status).toBe(503);
  });
  await checkHealth(200);
  for (const _ of gates) expect((await member.post(SITE, form)).status).toBe(429);
  expect(await gates[0].stop('SIGTERM')).toBe(0);
  await redis.stop();
  expect(await gates[1].stop('SIGTERM')).toBe(0);
  expect(fs.readdirSync(gates[0].folder)).toEqual(['gate.json']);
});

test('a member whom the issuer revokes is shut out, with no restart', async () => {
  const gate = await startGate({ upstream: (await startUpstream()).url, refresh: 1 });
  const member = await openMember(() => gate.url);
  const form = await member.fillForm(await member.open(`${SITE}/1`));
  const headers = { accept: 'application/private-token-revocations' };
  const measureLists = async () => (await (await fetch(gate.url, { headers })).blob()).size;
  const before = await measureLists();
  await library.issuer.revoke(member.account);
  await waitFor(async () => expect(await measureLists()).toBeGreaterThan(before));
  expect((await member.post(SITE, form)).status).toBe(403);
});

test('the log and the counters have each decision, and nothing of the visitor', async () => {
  const gate = await startGate({ upstream: (await startUpstream()).url, open, monitor: 0 });
  const member = await openMember(() => gate.url);
  await member.enter(`${SITE}/readers/alice?mail=alice`);
  const marks = ['User-Agent: alice', 'X-Forwarded-For: 192.0.2.1', 'Cookie: name=alice'];
  for (const path of ['/open/alice', '/alice%2f', '/metrics'])
    await sendRaw(gate, `GET ${path}`, marks);

  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
  await waitFor(() => expect(gate.output.log).toHaveLength(7));
  expect(readLog(gate)).toEqual([
    { time, decision: 'refused', reason: 'missing', status: 401 },
    { time, decision: 'lists', status: 200 },
    { time, decision: 'pass', status: 303 },
    { time, decision: 'admitted', status: 200 },
    { time, decision: 'open', status: 200 },
    { time, decision: 'refused', reason: 'bad-path', status: 400 },
    { time, decision: 'refused', reason: 'missing', status: 401 },
  ]);
  expect(gate.output.messages).not.toMatch(/alice|Hafen/);

  const counters = await (await fetch(`${gate.monitor}/metrics`)).text();
  expect(counters.split('\n').filter((line) => !line.startsWith('#'))).toEqual([
    ...Object.entries({ open: 1, admitted: 1, pass: 1, lists: 1, refused: 3, abandoned: 0 }).map(
      ([decision, count]) => `zkdilithium_gate_requests_total{decision="${decision}"} ${count}`,
    ),
    'zkdilithium_gate_refusals_total{reason="missing"} 2',
    'zkdilithium_gate_refusals_total{reason="bad-path"} 1',
    'zkdilithium_gate_upstream_failures_total 0',
    '',
  ]);
  expect(await fetchStatus(`${gate.monitor}/health`)).toBe(200);
  expect(await fetchStatus(`${gate.monitor}/open/a`)).toBe(404);

  gate.child.stdout.destroy();
  for (const _ of [1, 2]) expect(await fetchStatus(`${gate.url}/open/a`)).toBe(200);
});

test("the site's own page has its slots filled with text", async () => {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  const settings = { upstream: (await startUpstream()).url, refusalPage: 'page.html' };
  const write = (html) => fs.writeFileSync(join(folder, 'page.html'), html);
  write('<h1>{{title}}</h1>');
  await expect(startGate(settings, { folder })).rejects.toThrow(/refusalPage: .*no \{\{links\}\}/);
  write('\ufeff<h1>Café: {{title}}</h1>{{links}}');
  const gate = await startGate(settings, { folder });
  const page = await (await fetch(`${gate.url}/$&{{title}}"<b>`, { headers: NAVIGATION })).text();
  expect(page).toMatch(/^<h1>Café: This page is for members<\/h1><p><a [^<>]*>[^<>]*<\/a><\/p>$/);
  expect(listLinks(page)[0]).toMatch(/^https:\/\/wallet.example\/#challenge=/);
});

describe('a signal', () => {
  async function startStopping(signal) {
    const { gate, begin } = await startByHand();
    const exchange = await begin();
    const status = gate.stop(signal);
    await waitFor(() => expect(sendRaw(gate, 'GET /')).rejects.toThrow('ECONNREFUSED'));
    return { gate, status, ...exchange };
  }

  test.each(['SIGTERM', 'SIGINT'])(
    '%s lets an answer end, and closes the store',
    async (signal) => {
      const { gate, status, sent, outgoing } = await startStopping(signal);
      outgoing.end('all of it');
      expect(await text((await once(sent, 'response'))[0])).toBe('all of it');
      expect(await status).toBe(0);
      expect(readLog(gate)).toContainEqual(
        expect.objectContaining({ decision: 'open', status: 200 }),
      );
      expect(fs.readdirSync(gate.folder)).toEqual(['gate.db', 'gate.json']);
    },
  );

  test('that comes again does not wait', async () => {
    const { gate } = await startStopping('SIGINT');
    await gate.stop('SIGINT');
    expect(gate.child.signalCode).toBe('SIGINT');
  });
});
