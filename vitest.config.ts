import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/matrix/**', '**/node_modules/**'],
    // The built package is loaded by Node itself, as it is for a user.
    server: { deps: { external: [/\/dist\//] } },
    // Node 20 keeps relaxed SIMD behind a flag.
    execArgv: process.versions.node.startsWith('20.') ? ['--experimental-wasm-relaxed-simd'] : [],
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
