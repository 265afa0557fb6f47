/** `zkdilithium wallet`: writes the wallet's page for one file of settings. */

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tell } from '../commands.js';
import { withLabel } from '../labels.js';
import { replaceAll } from '../output.js';
import { loadSettings } from '../settings-file.js';
import { HEADER_FILES, writePagePolicy } from './headers.js';
import { readSettings, type Settings } from './settings.js';

/** The built page, as seen from this code's place in `dist/esm`. */
const BUILT = new URL('../wallet/', import.meta.url);
const [PAGE, SERVICE_WORKER] = ['index.html', 'service-worker.js'];
const SLOT = /<!-- `zkdilithium wallet`.*?-->/;
const MARK = '<meta name="zkdilithium-wallet"';

/** The files by their names, in an order in which none is written before those that it needs. */
function makeFiles(given: unknown, settings: Settings): Map<string, string> {
  const read = (name: string): string => readFileSync(new URL(name, BUILT), 'utf8');
  const assets = readdirSync(BUILT)
    .filter((name) => name !== PAGE && name !== SERVICE_WORKER)
    .sort();
  // Escaped, no text in the settings can end the element that holds them.
  const json = JSON.stringify(given).replaceAll('<', '\\u003c');
  const version = createHash('sha256')
    .update(JSON.stringify([json, read(PAGE), read(SERVICE_WORKER), assets, HEADER_FILES]))
    .digest('hex');
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${writePagePolicy(settings)}">`,
    `${MARK} content="${version}">`,
    `<script id="settings" type="application/json">${json}</script>`,
  ];
  const release = JSON.stringify({ version, files: assets });
  return new Map([
    ...Object.entries(HEADER_FILES),
    ...assets.map((name) => [name, read(name)] as const),
    [PAGE, read(PAGE).replace(SLOT, () => head.join('\n    '))],
    [SERVICE_WORKER, `const RELEASE = ${release};\n${read(SERVICE_WORKER)}`],
  ]);
}

/** Files that it does not write stay: a browser may still have the page that names them. */
function writeFiles(folder: string, files: Map<string, string>): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const page = join(folder, PAGE);
  const isWallet = existsSync(page) && readFileSync(page, 'utf8').includes(MARK);
  const taken = [PAGE, SERVICE_WORKER, ...Object.keys(HEADER_FILES)].find((name) =>
    existsSync(join(folder, name)),
  );
  if (taken && !isWallet) {
    throw new Error(`it has a file ${taken} and holds no wallet: choose a folder of its own`);
  }
  return replaceAll([...files].map(([name, text]) => [join(folder, name), text]));
}

export async function writeWallet(config: string, folder: string): Promise<void> {
  const [given, settings] = await loadSettings(
    config,
    (value) => [value, readSettings(value)] as const,
  );
  const files = makeFiles(given, settings);
  await withLabel(folder, () => writeFiles(folder, files));
  const lists = Object.keys(HEADER_FILES).join(' or ');
  tell(
    `Wrote the wallet to ${folder}. Serve it at ${settings.origin}/, with the headers in ${lists}.`,
  );
}
