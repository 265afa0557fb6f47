import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/matrix/*.test.ts'],
    globalSetup: 'test/matrix/support/set-up.ts',
    // The built package is loaded by Node itself, as it is for a user.
    server: { deps: { external: [/\/dist\//] } },
    // No tool may report home or look for updates.
    env: {
      DO_NOT_TRACK: '1',
      BUN_ENABLE_CRASH_REPORTING: '0',
      DENO_NO_UPDATE_CHECK: '1',
      npm_config_update_notifier: 'false',
    },
    // Browsers and compilers use every core by themselves.
    fileParallelism: false,
    reporters: 'verbose',
    expect: { poll: { timeout: 90_000 } },
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
