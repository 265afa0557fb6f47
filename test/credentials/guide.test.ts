/** Runs the examples of the guide and the README. Those for a page run in `test/matrix`. */

import { describe, expect, test } from 'vitest';
import * as credentials from 'zkdilithium/credentials';
import * as worker from 'zkdilithium/credentials/worker';
import { examplesOf, pageOf } from '../privacy-pass/examples.js';

const { names, check } = await examplesOf('credentials.md');

test('every example is run, here or in the matrix', () => {
  const inPage = 'page.mjs prover-worker.mjs own-worker.mjs';
  expect(names).toBe(`issue.mjs present.mjs limit.mjs revoke.mjs ${inPage}`);
});

test.each(['present.mjs', 'limit.mjs', 'revoke.mjs'])('%s', (name) => check(name));

test('every export is described', () => {
  const text = pageOf('credentials.md');
  for (const name of Object.keys({ ...credentials, ...worker })) expect(text).toContain(name);
});

describe('the README', async () => {
  const readme = await examplesOf('../README.md');

  test('every example is run below', () => {
    expect(readme.names).toBe('sign.mjs credential.mjs');
  });

  test.each(['sign.mjs', 'credential.mjs'])('%s', (name) => readme.check(name));
});
