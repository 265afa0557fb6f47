/** The licences of the crates that are compiled into a build. */

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fail, output } from './shell.js';

interface Crate {
  name: string;
  version: string;
  /** `null` for the crates of this repository. */
  source: string | null;
  license: string;
  repository: string;
  manifest_path: string;
}

function cargo(...args: string[]): string {
  return output('cargo', [...args, '--locked']) ?? fail(`cargo ${args.join(' ')} failed`);
}

/** Where a crate offers a choice, this takes MIT. A few are published without their licence file. */
function formatNotice({ name, license, repository, manifest_path }: Crate): string {
  const folder = dirname(manifest_path);
  const texts = readdirSync(folder)
    .filter((file) => /^LICENSE(-MIT|-UNICODE|\.txt|\.md)?$/.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim());
  return [`${name} (${license}), ${repository}`, ...texts].join('\n\n');
}

/** The name and version of each crate that is compiled into one of this repository's. */
export function linkedCrates(crate: string, target: string): string[] {
  const tree = cargo(
    ...['tree', `--package=${crate}`, `--target=${target}`],
    ...['--edges=normal,no-proc-macro', '--prefix=none'],
  );
  return [...new Set(tree.match(/^\S+ \S+/gm))];
}

/** The notices for one of this repository's crates, built for `target`. */
export function notices(crate: string, target: string): string {
  const linked = new Set(linkedCrates(crate, target));
  const metadata = cargo('metadata', '--format-version=1', `--filter-platform=${target}`);
  const crates = (JSON.parse(metadata) as { packages: Crate[] }).packages.filter(
    ({ name, version, source }) => source !== null && linked.has(`${name} v${version}`),
  );
  const header = "This build includes parts of Rust's standard library (MIT), and of these crates.";
  return `${[header, ...crates.map(formatNotice)].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}
