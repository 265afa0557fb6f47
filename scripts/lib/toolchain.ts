/**
 * The pinned Rust toolchain, which makes the committed wasm reproducible. There is no
 * `rust-toolchain.toml`, so that plain `cargo test` works with any recent Rust.
 */

import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { addToPath, fail, output, prepare, which, withEnv } from './shell.js';
import { CACHE, condaInstall, needPrograms } from './system.js';

export const RUST = '1.94.0';
const WASM_PACK = '0.14.0';
/** The same as the crate's version in `Cargo.toml`. */
const WASM_BINDGEN = '0.2.130';

export const WASM_TARGET = 'wasm32-unknown-unknown';
export const ARM_TARGET = 'aarch64-unknown-linux-gnu';

function hasVersion(program: string, version: string): boolean {
  return output(program, ['--version'])?.split(/\s/)[1] === version;
}

/** Puts the pinned Rust, with `targets`, first on the PATH. It installs only what is missing. */
export function needRust(...targets: string[]): void {
  const use = (rustc: string | undefined): boolean => {
    const hasTarget = (target: string): boolean =>
      existsSync(output(rustc ?? '', ['--print', 'target-libdir', '--target', target]) ?? '');
    if (!rustc || !hasVersion(rustc, RUST) || !targets.every(hasTarget)) return false;
    if (!readdirSync(dirname(rustc)).some((file) => file.startsWith('cargo-clippy'))) return false;
    addToPath(dirname(rustc));
    // conda-forge's Rust brings a linker of its own.
    if (process.platform === 'linux' && rustc !== fromConda)
      needPrograms({ cc: 'build-essential' });
    return true;
  };
  const prefix = join(CACHE, `rust-${RUST}`);
  const fromConda = join(prefix, 'bin', 'rustc');
  const fromRustup = (): string | undefined =>
    output('rustup', ['toolchain', 'list'])?.includes(RUST)
      ? output('rustup', ['which', '--toolchain', RUST, 'rustc'])
      : undefined;

  if (use(which('rustc')) || use(fromConda) || use(fromRustup())) return;
  if (which('micromamba')) {
    condaInstall(prefix, [
      `rust=${RUST}`,
      ...targets.map((target) => `rust-std-${target}=${RUST}`),
    ]);
    if (use(fromConda)) return;
  }
  if (which('rustup')) {
    const flags = ['--profile=minimal', '--component=clippy,rustfmt', '--no-self-update'];
    prepare('rustup', [
      'toolchain',
      'install',
      RUST,
      ...flags,
      ...targets.map((t) => `--target=${t}`),
    ]);
    if (use(fromRustup())) return;
  }
  fail(
    `This needs Rust ${[RUST, ...targets].join(' with the target ')}. ` +
      'Install rustup (https://rustup.rs) or micromamba, and run this again: it will do the rest.',
  );
}

/**
 * Puts a tool of one version on the PATH. Call {@link needRust} first.
 * @param install - Installs it under a prefix. The default builds the crate of the same name.
 */
export function needTool(
  program: string,
  version: string,
  install = (prefix: string): void => cargoInstall(program, version, prefix),
): void {
  if (hasVersion(program, version)) return;
  const prefix = join(CACHE, `${program}-${version}`);
  if (!existsSync(join(prefix, 'bin'))) install(prefix);
  addToPath(join(prefix, 'bin'));
}

export function cargoInstall(
  crate: string,
  version: string,
  prefix: string,
  ...flags: string[]
): void {
  // These tools run for seconds, so the quickest compilation wins.
  const quick = withEnv({ CARGO_PROFILE_DEV_DEBUG: 'false', CARGO_INCREMENTAL: '0' });
  const place = ['--root', prefix, '--version', version];
  prepare('cargo', ['install', '--debug', ...flags, ...place, crate], quick);
}

/** Rust for wasm, with wasm-bindgen and its test runner. */
export function needWasmBindgen(): void {
  needRust(WASM_TARGET);
  needTool('wasm-bindgen', WASM_BINDGEN, (prefix) =>
    cargoInstall('wasm-bindgen-cli', WASM_BINDGEN, prefix),
  );
}

/** Everything that builds the shipped wasm. */
export function needWasmPack(): void {
  needWasmBindgen();
  needTool('wasm-pack', WASM_PACK, (prefix) => {
    if (which('micromamba')) condaInstall(prefix, [`wasm-pack=${WASM_PACK}`]);
    else cargoInstall('wasm-pack', WASM_PACK, prefix);
  });
}

/** Rust and a linker that cross-build for {@link ARM_TARGET}. */
export function needArmLinker(): void {
  needRust(ARM_TARGET);
  needPrograms({ 'aarch64-linux-gnu-gcc': 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross' });
  process.env.CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER = 'aarch64-linux-gnu-gcc';
}

/** Compiler flags that keep the builder's folders out of panic messages, and so out of the package. */
export function pathRemapping(): string[] {
  // The folders below exist only once cargo has unpacked a crate.
  output('cargo', ['tree', '--locked', '--package=zkdilithium', '--edges=normal']);
  const cargoHome = resolve(process.env.CARGO_HOME ?? join(homedir(), '.cargo'));
  const registry = join(cargoHome, 'registry', 'src');
  // The folder of each registry is named after its address, which differs with a mirror.
  const sources = existsSync(registry) ? readdirSync(registry).sort() : [];
  // With the `rust-src` component, the standard library is named by its local copy too.
  const library = join(output('rustc', ['--print=sysroot']) ?? '', 'lib/rustlib/src/rust');
  const commit = /^commit-hash: (.*)/m.exec(output('rustc', ['-vV']) ?? '')?.[1];
  return [
    `${cargoHome}=crates`,
    ...sources.map((name) => `${join(registry, name)}=crates`),
    `${library}=/rustc/${commit}`,
  ].map((mapping) => `--remap-path-prefix=${mapping}`);
}

/** The variable that gives the compiler flags. It outranks all others, and allows spaces in paths. */
export function withRustflags(flags: readonly string[]): Record<string, string> {
  return { CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
}
