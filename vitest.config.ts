import { defineConfig } from 'vitest/config';
import { RELAXED_SIMD_FLAGS } from './scripts/lib/wasm-builds.js';

/** The slowest files, which would add half to the time of the rest. */
const THOROUGH = 'test/**/*.thorough.test.ts';

const shared = {
  // The built package is loaded by Node itself, as it is for a user.
  server: { deps: { external: [/\/dist\//] } },
  execArgv: RELAXED_SIMD_FLAGS,
  testTimeout: 120_000,
  hookTimeout: 300_000,
};

export default defineConfig({
  test: {
    // Each project is a suite of `npm test`. The matrix has a configuration of its own.
    projects: [
      {
        test: {
          ...shared,
          name: 'js',
          include: ['test/**/*.test.ts'],
          exclude: [THOROUGH, 'test/matrix/**'],
        },
      },
      { test: { ...shared, name: 'thorough', include: [THOROUGH], exclude: ['test/matrix/**'] } },
    ],
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: '100%',
  },
});
