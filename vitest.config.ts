import { defineConfig } from 'vitest/config';
import { RELAXED_SIMD_FLAGS } from './scripts/lib/wasm-builds.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/matrix/**', '**/node_modules/**'],
    // The built package is loaded by Node itself, as it is for a user.
    server: { deps: { external: [/\/dist\//] } },
    execArgv: RELAXED_SIMD_FLAGS,
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
