/** Hashes that tell whether a build was made from today's Rust source. They need no Rust. */

import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';

/** A crate's manifest without what only its tests use. */
function shippedManifest(folder: string): string {
  const tables = readFileSync(`${folder}/Cargo.toml`, 'utf8').split(/^(?=\[)/m);
  return tables.filter((table) => !/^\[.*dev-dependencies/.test(table)).join('');
}

/** The folder of a crate, and those of this repository's crates that it links. */
export function linkedFolders(crate: string): string[] {
  const folders = readdirSync('crate').map((name) => `crate/${name}`);
  const manifests = folders
    .filter((folder) => existsSync(`${folder}/Cargo.toml`))
    .map((folder) => ({ folder, text: shippedManifest(folder) }));
  const linked = new Set([crate]);
  // A set's iterator also visits what is added on the way.
  for (const user of linked) {
    for (const [name] of shippedManifest(user).matchAll(/^zkdilithium[\w-]*/gm)) {
      const used = manifests.find(({ text }) => text.includes(`name = "${name}"`));
      if (used) linked.add(used.folder);
    }
  }
  return [...linked].sort();
}

/** Every file below a folder, in a fixed order, but for hidden files and editors' backups. */
export function listFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => `${folder}/${path.replaceAll('\\', '/')}`)
    .filter((path) => !/\/\.[^/]*$|~$/.test(path) && statSync(path).isFile())
    .sort();
}

/** A hash of named texts. Git may check a file out with either line ending, so both count alike. */
function digest(texts: readonly string[]): string {
  const normal = texts.map((text) => text.replaceAll('\r\n', '\n'));
  return createHash('sha256').update(JSON.stringify(normal)).digest('hex').slice(0, 32);
}

/**
 * A hash of the source of a crate and of this repository's crates that it links.
 * @param crate - The crate's folder.
 * @param more - Whatever else the result must depend on.
 */
export function fingerprint(crate: string, more: readonly string[] = []): string {
  const sources = linkedFolders(crate).flatMap((folder) => [
    shippedManifest(folder),
    ...listFiles(`${folder}/src`).flatMap((path) => [path, readFileSync(path, 'latin1')]),
  ]);
  return digest([...sources, ...more]);
}

/** Both the addon and `dist/` carry this, and the package loads only an addon that agrees. */
export const addonFingerprint = (): string => fingerprint('crate/node');
