/** Random spellings, against the ways in which servers read a path. */

import { posix } from 'node:path';
import { unescape as decodeLaxly } from 'node:querystring';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOpenRules, isOpen, readTarget } from '../../js/cli/gate/paths.js';

const PIECES =
  '/ / / /open/ . . .. .a a %2e %2E ; %3b %25 2e 2f %20 ? %3f %ef%bc%8e %ef%bc%8f %ef%bc%bc'.split(
    ' ',
  );
const HABITS = [
  decodeLaxly,
  (path) => path.replace(/;[^/]*/g, ''),
  (path) => path.normalize('NFKC'),
  (path) => path.replaceAll('\\', '/'),
  (path) => path.replace(/ *\/ */g, '/').trim(),
  (path) => path.split('?')[0],
];

test('what is open stays in its folder, and one pass names one page', () => {
  const rules = checkOpenRules(['/open/*'], 'open');
  const listOf = (items) => fc.array(fc.constantFrom(...items), { maxLength: 8, size: 'max' });
  let opened = 0;
  const holds = fc.property(listOf(PIECES), listOf(HABITS), (pieces, habits) => {
    const target = readTarget(`/open/${pieces.join('')}`);
    if (!target) return;
    expect(readTarget(target.asked)).toEqual(target);
    expect(readTarget(target.path)?.path).toBe(target.path);
    if (!isOpen(target, false, rules)) return;
    opened++;
    const read = habits.reduce((path, habit) => habit(path), target.path);
    expect(posix.normalize(`${read}/`)).toMatch(/^\/open\//);
  });
  fc.assert(holds, { seed: 1, numRuns: 10_000 });
  expect(opened).toBeGreaterThan(1000);
});
