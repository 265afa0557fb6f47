/** Copies of the package that have not run yet, so that a test decides what they meet. */

import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { watchAddon, watchWasm } from '../../bench/instruments/cores.js';
import { addonName } from '../../js/engine/addon-name.js';
import { NATIVE_BACKENDS, WASM_KERNELS } from './backends.js';
import { ROOT } from './install.js';

const require = createRequire(import.meta.url);

export function freshCopy(entry = 'zkdilithium') {
  const folder = dirname(require.resolve(entry));
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(folder)) delete require.cache[path];
  }
  return require(entry);
}

/** Until the test ends, each wasm module is compiled from `change(bytes)`. */
export function changeModules(change) {
  const { Module } = WebAssembly;
  const spy = vi.spyOn(WebAssembly, 'Module').mockImplementation(function changed(bytes) {
    return new Module(change(bytes));
  });
  onTestFinished(() => spy.mockRestore());
}

/** `[entry, back end]` for each back end. */
export const TARGETS = [
  ...WASM_KERNELS.map((name) => ['zkdilithium', name]),
  ...NATIVE_BACKENDS.map((name) => ['zkdilithium/native', name]),
];

/** A fresh back end, and its cores, which are watched until the test ends. */
export function watched(entry, name) {
  const addon = join(ROOT, 'native', addonName(process.platform, process.arch));
  const cores = entry === 'zkdilithium' ? watchWasm() : watchAddon(require(addon));
  onTestFinished(() => void cores.restore());
  return { api: freshCopy(entry).withBackend(name), cores };
}
