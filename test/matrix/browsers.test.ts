import { describe, expect, test } from 'vitest';
import { BROWSERS, browserVersion } from '../../scripts/lib/browsers.js';
import { gold, toHex } from '../support/vectors.js';
import { expectPage, expectRealm, expectRefusals } from './support/expected.js';
import { pageFor, posted } from './support/project.js';

/** Each engine's own switch. */
const WITHOUT_WASM = {
  chromium: { flags: ['--js-flags=--jitless'] },
  firefox: { preferences: { 'javascript.options.wasm': false } },
  webkit: { env: { JSC_useWasm: '0' } },
};

const policy = (scripts: string) => ({
  headers: { 'Content-Security-Policy': `default-src 'self'; script-src ${scripts}` },
});

for (const browser of BROWSERS) {
  describe(browserVersion(browser), () => {
    test('a plain module script, on the main thread and in a Worker', async () => {
      expectPage(await posted(browser, pageFor('plain')));
    });

    test("a policy with 'wasm-unsafe-eval' is enough", async () => {
      expectPage(await posted(browser, pageFor('plain'), policy("'self' 'wasm-unsafe-eval'")));
    });

    test('a policy without it gets an error that names the fix', async () => {
      const report = await posted(browser, pageFor('refusals'), policy("'self'"));
      expectRefusals(report, "add 'wasm-unsafe-eval' to script-src");
    });

    test('without WebAssembly, the error says so', async () => {
      const report = await posted(browser, pageFor('refusals'), WITHOUT_WASM[browser]);
      expectRefusals(report, 'needs WebAssembly, and it is missing here');
    });

    test('IndexedDB refuses a key object, and keeps its JWK', async () => {
      const report = await posted(browser, pageFor('indexed-db'));
      expect(report).toEqual({ refusal: 'DataCloneError', signature: toHex(gold.signature) });
    });

    test('bytes from an iframe are accepted', async () => {
      expectRealm(await posted(browser, pageFor('iframe')));
    });
  });
}

test('WebKit without SIMD gets the scalar build', async () => {
  const report = await posted('webkit', pageFor('plain'), { env: { JSC_useWasmSIMD: '0' } });
  expectPage(report, { simd: false });
});
