/** The guide to ordinary links shows the example's own files. The matrix runs them in browsers. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pageOf } from '../privacy-pass/examples.js';
import { ROOT } from '../support/install.js';

test("the guide's code is the example's", () => {
  const blocks = [...pageOf('links.md').matchAll(/```js\w*\n(?:\/\/ (\S+)\n)?(.*?)```/gs)];
  expect(blocks.map(([, name, code]) => [name, code])).toEqual(
    ['library.mjs', 'wallet.json', 'news.mjs', 'gate.json'].map((name) => [
      name,
      readFileSync(join(ROOT, 'www/example', name), 'utf8'),
    ]),
  );
});
