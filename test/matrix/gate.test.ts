/** The gate with real neighbours: Python and nginx, an upstream with TLS, and each Node. */

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fetchWithCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { NODE_VERSIONS, nodePath } from '../../scripts/lib/node-versions.js';
import { OPEN, PROTECTED, REFUSED } from '../gate/spellings.js';
import { echo, openMember, SITE, sendRaw, startGate, startUpstream } from '../gate/support.js';
import { freePort, start } from '../privacy-pass/processes.js';
import { remove, temporaryFolder } from '../support/install.js';
import { startNginx } from './support/nginx.js';

const SECRET = 'for members only';

function makeFolder(files = {}) {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), text);
  }
  return folder;
}

const makeSite = () =>
  makeFolder({
    'index.html': 'front',
    secret: SECRET,
    'open/a': 'a',
    'papers/index.html': 'papers',
  });

/** Python's file server, with connections that stay open. `/branch` reads the header as the guide does. */
const PYTHON = `
import base64, http.server, json
class Site(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def do_GET(self):
        if self.path != "/branch":
            return super().do_GET()
        value = self.headers["Zkdilithium-Attributes"]
        body = json.loads(base64.urlsafe_b64decode(value + "=="))["branch"].encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
print("port", server.server_port, "open", flush=True)
server.serve_forever()`;

async function startPython() {
  const { match, stop } = await start('python3', ['-c', PYTHON], /port (\d+) open/, {
    cwd: makeSite(),
  });
  onTestFinished(stop);
  return `http://127.0.0.1:${match[1]}`;
}

const startFileNginx = async () =>
  startNginx(await freePort(), `location / { root ${makeSite()}; }`);
const startFront = async ({ url }) =>
  startNginx(await freePort(), `location / { proxy_pass ${url}; }`);

async function listLeaks(url) {
  const leaks = [];
  for (const target of [...PROTECTED, ...REFUSED]) {
    if ((await sendRaw({ url }, `GET ${target}`)).body.includes(SECRET)) leaks.push(target);
  }
  return leaks;
}

test.each([
  ['Python', startPython],
  ['nginx', startFileNginx],
])('behind nginx and in front of %s, only a member reads the folder', async (_, startFiles) => {
  const upstream = await startFiles();
  const gate = await startGate({ upstream, open: OPEN });
  const front = await startFront(gate);
  // The control: the server itself does take such spellings for that file.
  expect(await listLeaks(upstream)).toEqual(
    expect.arrayContaining(['/open/..%2fsecret', '/open/%2e%2e/secret']),
  );
  expect([await listLeaks(gate.url), await listLeaks(front)]).toEqual([[], []]);

  const member = await openMember(() => front);
  expect((await member.open(`${SITE}/open/a`)).text).toBe('a');
  expect(await member.enter(`${SITE}/papers`)).toMatchObject({
    url: `${SITE}/papers/`,
    text: 'papers',
  });
  expect(await (await fetchWithCredential(`${SITE}/secret`, {}, member.options)).text()).toBe(
    SECRET,
  );
});

test('Python reads the attributes, and never takes a body for a request', async () => {
  const upstream = await startPython();
  const gate = await startGate({ upstream, open: OPEN });
  const member = await openMember(() => gate.url);
  expect((await member.enter(`${SITE}/branch`)).text).toBe('Hafenstraße');
  const inner = 'GET /secret HTTP/1.1\r\nHost: a\r\n\r\n';
  for (const _ of [1, 2, 3]) {
    const { body } = await sendRaw(gate, 'GET /open/a', [`Content-Length: ${inner.length}`], inner);
    expect(body).toBe('a');
  }
});

test('behind nginx, an answer that breaks off does not pass for whole', async () => {
  const upstream = await startUpstream(() => {});
  const gate = await startGate({ upstream: upstream.url, open: OPEN });
  const front = await startNginx(
    await freePort(),
    `location / { proxy_pass ${gate.url}; proxy_buffering off; }`,
  );
  const asked = fetch(`${front}/open/a`);
  const [, outgoing] = await once(upstream.server, 'request');
  outgoing.write('half');
  const answer = await asked;
  outgoing.destroy();
  await expect(answer.text()).rejects.toThrow('terminated');
});

test("an upstream's certificate is checked, against its own name", async () => {
  const folder = makeFolder();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const subject = ['-subj', '/CN=upstream', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert];
  execFileSync('openssl', [...request, ...subject], { stdio: 'pipe' });
  const server = createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, echo);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const settings = { upstream: `https://127.0.0.1:${server.address().port}`, open: OPEN };
  const gates = [
    await startGate(settings, { env: { NODE_EXTRA_CA_CERTS: cert } }),
    await startGate(settings),
  ];
  const answers = await Promise.all(gates.map((gate) => sendRaw(gate, 'GET /about')));
  expect(answers.map(({ status }) => status)).toEqual([200, 502]);
});

test('each Node opens the same file, and one without SQLite says what to install', async () => {
  const settings = { upstream: await startPython(), open: OPEN };
  const [folder, bare] = [makeFolder(), { NODE_PATH: '' }];
  const [current, oldest] = [NODE_VERSIONS.current, NODE_VERSIONS.oldest].map(nodePath);
  for (const node of [oldest, nodePath(NODE_VERSIONS.tooOldToBuild)]) {
    await expect(startGate(settings, { node: [node], env: bare })).rejects.toThrow(
      "run 'npm install better-sqlite3'",
    );
  }
  let gate = await startGate(settings, { folder, node: [current], env: bare });
  const member = await openMember(() => gate.url);
  expect((await member.enter(`${SITE}/secret`)).text).toBe(SECRET);
  expect(await listLeaks(gate.url)).toEqual([]);
  expect(await gate.stop('SIGTERM')).toBe(0);
  // better-sqlite3 is compiled for the Node that runs the tests.
  gate = await startGate(settings, { folder });
  expect((await member.open(`${SITE}/secret`)).text).toBe(SECRET);
});
