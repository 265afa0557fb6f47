/** What `npm run build:native -- --hardened` compiles, and the check that it makes of its result. */

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addonName } from '../js/engine/addon-name.js';
import { countHandovers, FEWEST_HANDOVERS } from '../scripts/lib/hardening.js';
import { ADDON_CRATE, nativeEnv } from '../scripts/lib/native.js';
import { linkedCrates } from '../scripts/lib/notices.js';

test('no unoptimised code is hardened, as that would crash', () => {
  // With a named target, cargo keeps the flag from build scripts.
  expect(nativeEnv('hardened').CARGO_BUILD_TARGET).toMatch(/^(x86_64|aarch64)-/);
  const [settings] = readFileSync('Cargo.toml', 'utf8').match(
    /^\[profile\.release\.package\][^[]*/m,
  );
  const unoptimised = settings.match(/^[\w-]+(?=\.opt-level = 0)/gm);
  const linked = linkedCrates(ADDON_CRATE, 'host-tuple').map((crate) => crate.split(' ')[0]);
  expect(linked).toContain('napi');
  expect(unoptimised.filter((name) => linked.includes(name))).toEqual([]);
});

test('an ordinary addon does not pass for a hardened one', () => {
  const addon = readFileSync(`native/${addonName(process.platform, process.arch)}`);
  expect(countHandovers(addon)).toBeLessThan(FEWEST_HANDOVERS / 100);
});

test('the handover is found in either half of the registers, and other shifts are not', () => {
  const count = (hex) => countHandovers(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
  // shl $47, %rax; or %rax, %rsp; ret. Then the same with %r15.
  expect(count('48c1e02f 4809c4 c3 49c1e72f 4c09fc')).toBe(2);
  // Another shift, and another target.
  expect(count('48c1e020 4809c4 48c1e02f 4809c1')).toBe(0);
});
