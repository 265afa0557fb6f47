/** The check of real processes on one SQLite file, for any Node and driver. */

import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { encodeAuthorization } from 'zkdilithium/privacy-pass/linkable';
import { toHex } from '../support/vectors.js';
import { start } from './processes.js';
import { key, tokenFor } from './support.js';

async function startOrigin([node, driver], path) {
  const script = fileURLToPath(new URL('sqlite-process.mjs', import.meta.url));
  const args = [script, driver, path, toHex(key.verifyingKey.toBytes())];
  const { match, stop } = await start(node, args, /port (\d+)\./);
  onTestFinished(stop);
  const url = `http://127.0.0.1:${match[1]}`;
  return {
    kill: stop,
    challenge: async () => ({ challenge: await (await fetch(`${url}/challenge`)).arrayBuffer() }),
    present: async (token) =>
      (await fetch(url, { headers: { authorization: encodeAuthorization(token) } })).text(),
  };
}

/**
 * Starts two origins at once on a new file, races them, kills them, and starts another.
 * @param runners - Two pairs of a Node's path and a driver.
 */
export async function raceAndKill(runners, path) {
  const origins = await Promise.all(runners.map((runner) => startOrigin(runner, path)));
  const tokens = [];
  for (let round = 0; round < 20; round++) {
    const token = await tokenFor(origins[round % 2]);
    const answers = await Promise.all([0, 1, 0, 1].map((at) => origins[at].present(token)));
    expect(answers.sort()).toEqual(['accepted', 'spent', 'spent', 'spent']);
    tokens.push(token);
  }
  const unspent = await tokenFor(origins[0]);
  await Promise.all(origins.map(({ kill }) => kill()));
  const next = await startOrigin(runners[0], path);
  for (const token of tokens) expect(await next.present(token)).toBe('spent');
  expect(await next.present(unspent)).toBe('accepted');
}
