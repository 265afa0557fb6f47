/**
 * Fails if the public API differs from the reports in `--folder`. `--update` rewrites them, and the
 * list of entries in `package.json`.
 */

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import { ENTRIES, MANIFEST_FIELDS } from './lib/entries.js';
import { fail } from './lib/shell.js';

const { update, folder } = parseArgs({
  options: {
    update: { type: 'boolean', default: false },
    folder: { type: 'string', default: 'test/api-report' },
  },
}).values;

const entries = ENTRIES.map(({ name }) => `./dist/esm/${name}.js`);
const locateDeclarations = (entry: string): string => resolve(entry.replace(/js$/, 'd.ts'));

function configureExtractor(entry: string): ExtractorConfig {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: process.cwd(),
      mainEntryPointFilePath: locateDeclarations(entry),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { strict: true, module: 'NodeNext', lib: ['ES2023', 'DOM'], types: [] },
          files: entries.map(locateDeclarations),
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: basename(entry, '.js'),
        reportFolder: folder,
        reportTempFolder: 'node_modules/.cache/api-report',
        // A type that only an export mentions can break a caller too.
        includeForgottenExports: true,
      },
      messages: { compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } } },
    },
  });
}

const manifest = readFileSync('package.json', 'utf8');
const current = `${JSON.stringify({ ...JSON.parse(manifest), ...MANIFEST_FIELDS }, null, 2)}\n`;
if (update && current !== manifest) writeFileSync('package.json', current);

mkdirSync(folder, { recursive: true });
const options = {
  localBuild: update,
  printApiReportDiff: true,
  compilerState: CompilerState.create(configureExtractor('./dist/esm/index.js')),
};
const changed = entries.filter(
  (entry) => !Extractor.invoke(configureExtractor(entry), options).succeeded,
);
if (changed.length > 0) {
  fail(
    `The API of ${changed.join(' and ')} differs from its report. If the change breaks no caller, ` +
      'run: npm run api-report -- --update',
  );
}
console.log(`The reports of all ${entries.length} entries are up to date.`);
