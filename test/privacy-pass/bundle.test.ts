import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { expect, test } from 'vitest';

const MARKS = ['PrivateToken', 'private-token', 'zkdilithium token', 'zkdilithium:spent'];

/** The marks in all that an entry loads, even if nothing is shaken out. */
async function marksIn(file) {
  const input = fileURLToPath(new URL(`../../dist/${file}.js`, import.meta.url));
  const { output } = await build({ input, external: /\.wasm\b/, treeshake: false, write: false });
  return MARKS.filter((mark) => output[0].code.includes(mark));
}

test.each(['esm', 'cjs', 'workerd', 'edge-light'])(
  'the %s main entry has no Privacy Pass code',
  async (kind) => {
    expect(await marksIn(`${kind}/privacy-pass`)).toEqual(MARKS);
    expect(await marksIn(`${kind}/index`)).toEqual([]);
  },
);
