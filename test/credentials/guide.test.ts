/** Runs the examples of the guide and the README. Those for a page run in `test/matrix`. */

import { describe, expect, test } from 'vitest';
import * as credentials from 'zkdilithium/credentials';
import * as worker from 'zkdilithium/credentials/worker';
import { examplesOf, pageOf } from '../privacy-pass/examples.js';

const { names, check } = await examplesOf('credentials.md');

test('every example is run, here or in the matrix', () => {
  const inPage = 'page.mjs prover-worker.mjs own-worker.mjs';
  expect(names).toBe(`issue.mjs present.mjs limit.mjs renew.mjs revoke.mjs ${inPage}`);
});

test.each(['present.mjs', 'limit.mjs', 'renew.mjs', 'revoke.mjs'])('%s', (name) => check(name));

test('every export is in the reference', () => {
  const [, reference] = pageOf('credentials.md').split('## Reference');
  for (const name of Object.keys({ ...credentials, ...worker })) expect(reference).toContain(name);
});

describe('the README', async () => {
  const readme = await examplesOf('../README.md');

  test('every example is run below', () => {
    expect(readme.names).toBe('sign.mjs credential.mjs');
  });

  test.each(['sign.mjs', 'credential.mjs'])('%s', (name) => readme.check(name));
});
