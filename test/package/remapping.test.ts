/** The builder's folders stay out of the builds. `install.test.ts` looks inside the addon itself. */

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { nativeEnv } from '../../scripts/lib/native.js';
import { WASM_MODULES } from '../../scripts/lib/wasm-modules.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['RUSTFLAGS', ' -C  target-cpu=native'],
  ['CARGO_ENCODED_RUSTFLAGS', '-C\x1ftarget-cpu=native'],
])("the addon's flags keep both the remapping and the caller's %s", (variable, value) => {
  vi.stubEnv('CARGO_ENCODED_RUSTFLAGS', undefined);
  vi.stubEnv(variable, value);
  const flags = nativeEnv().CARGO_ENCODED_RUSTFLAGS.split('\x1f');
  expect(flags.slice(0, 3)).toEqual([
    '-C',
    'target-cpu=native',
    expect.stringMatching(/^--remap-path-prefix=.+=crates$/),
  ]);
});

test.each(Object.entries(WASM_MODULES))(
  "the %s's wasm names no folder of its builder",
  (_, module) => {
    for (const build of module.builds) {
      const text = readFileSync(resolve(module.folder, `${build}.wasm`), 'latin1');
      expect(text.match(/registry.src.{0,60}|rustlib.src.{0,60}/g)).toBeNull();
      // The control: a module that names its dependencies' sources has them remapped.
      expect(/crates\/[\w-]+-\d[\d.]*\/src/.test(text)).toBe(module.namesSources);
    }
  },
);
