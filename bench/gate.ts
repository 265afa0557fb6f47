/** `npm run bench:gate`: the memory of `zkdilithium gate` while a large body passes through it, each way. */

import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { fetchWithCredential } from 'zkdilithium/privacy-pass/unlinkable';
import { command, machine, positiveOption, print } from './command.js';
import { launchGate, serveLocally, startLibrary } from './harness/gate.js';
import { digits, table } from './harness/text.js';

const USAGE = `npm run bench:gate -- [options]

  --mib N  the size of the large body (default: 1024). One of an eighth goes first, to compare
  --json   prints JSON`;

const MIB = 2 ** 20;
const PIECE = Buffer.alloc(MIB, 1);
const DIRECTIONS = ['download', 'upload'] as const;

type Gate = Awaited<ReturnType<typeof launchGate>>;
type Library = Awaited<ReturnType<typeof startLibrary>>;

function* makeBody(mib: number): Generator<Buffer> {
  for (let sent = 0; sent < mib; sent++) yield PIECE;
}

/** The reader starts late, so a gate that did not hold the sender back would fill up. */
async function checkBody(body: IncomingMessage, mib: number): Promise<void> {
  if (mib > 0) await setTimeout(1000);
  let length = 0;
  for await (const piece of body) length += piece.length;
  if (length !== mib * MIB) throw new Error(`${length} bytes arrived, of ${mib} MiB`);
}

/** Its paths are `/UP/DOWN`: how many MiB it reads, and how many it then sends. */
const startUpstream = () =>
  serveLocally(async (incoming, outgoing) => {
    const [, up = 0, down = 0] = `${incoming.url}`.split('/').map(Number);
    await checkBody(incoming, up);
    await pipeline(makeBody(down), outgoing);
  });

/** The `Authorization` of a pass that lasts. */
async function buyPass(library: Library, gate: Gate, passLifetime: number): Promise<string> {
  const { client } = await library.enrol({ passLifetime });
  const site = `https://${library.settings.name}`;
  let pass = '';
  await fetchWithCredential(`${site}/0/0`, undefined, {
    ...client,
    fetch(sent) {
      pass = sent.headers.get('authorization') ?? pass;
      return fetch(sent.url.replace(site, gate.url), sent);
    },
  });
  return pass;
}

async function transfer(gate: Gate, pass: string, up: number, down: number): Promise<void> {
  const sent = request(`${gate.url}/${up}/${down}`, {
    method: 'PUT',
    headers: { authorization: pass },
  });
  const [[answer]] = await Promise.all([once(sent, 'response'), pipeline(makeBody(up), sent)]);
  if (answer.statusCode !== 200) throw new Error(`the gate answered ${answer.statusCode}`);
  await checkBody(answer, down);
}

/** The gate's most resident memory since the last call, in MiB. */
async function readPeak({ child }: Gate): Promise<number> {
  child.kill('SIGUSR2');
  const [text] = await once(child.stderr, 'data');
  return Number(/resident (\d+)/.exec(`${text}`)?.[1]) / MIB;
}

async function measure(gate: Gate, pass: string, large: number) {
  await readPeak(gate);
  const idle = await readPeak(gate);
  const rows = [];
  for (const mib of [Math.ceil(large / 8), large]) {
    for (const direction of DIRECTIONS) {
      const start = performance.now();
      await (direction === 'upload' ? transfer(gate, pass, mib, 0) : transfer(gate, pass, 0, mib));
      const seconds = (performance.now() - start) / 1000;
      rows.push({ direction, mib, seconds, peak: await readPeak(gate) });
    }
  }
  return { idle, rows };
}

await command(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      mib: { type: 'string', default: '1024' },
      json: { type: 'boolean', default: false },
    },
  });
  const large = Math.ceil(positiveOption('mib', values.mib));
  const folder = mkdtempSync(join(tmpdir(), 'zkdilithium-gate-'));
  const [library, upstream, passLifetime] = [await startLibrary(), await startUpstream(), 3600];
  const settings = { ...library.settings, upstream: upstream.url, passLifetime };
  const node = [process.execPath, '--import=./bench/probes/resident.mjs'];
  let gate: Gate | undefined;
  try {
    gate = await launchGate(folder, settings, { node });
    const { idle, rows } = await measure(gate, await buyPass(library, gate, passLifetime), large);
    print(values.json, { machine: machine(), idle, rows }, [
      machine(),
      `After one visit the gate has ${digits(idle)} MiB resident. Each reader waits a second.`,
      table([
        ['', 'MiB', 'seconds', 'most resident MiB'],
        ...rows.map(({ direction, mib, seconds, peak }) => [
          direction,
          `${mib}`,
          digits(seconds),
          digits(peak),
        ]),
      ]),
    ]);
  } finally {
    await Promise.all([gate?.stop(), library.stop(), upstream.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }
});
