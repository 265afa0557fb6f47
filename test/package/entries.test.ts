/** What must agree with the table of entries. `npm run api-report -- --update` rewrites the first. */

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ENTRIES, MANIFEST_FIELDS, STUBS } from '../../scripts/lib/entries.js';

const namesIn = (folder, suffix) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(suffix))
    .map((file) => file.slice(0, -suffix.length));

test.each(Object.entries(MANIFEST_FIELDS))('package.json has its %s', (field, value) => {
  // As text, because the order of conditions counts.
  expect(JSON.stringify(manifest[field], null, 2)).toBe(JSON.stringify(value, null, 2));
});

test.each([
  ['js', '.ts'],
  ['test/api-report', '.api.md'],
])('%s has a file for each entry, and no other', (folder, suffix) => {
  expect(namesIn(folder, suffix).sort()).toEqual(ENTRIES.map(({ name }) => name).sort());
});

test.each([...STUBS.keys()])('git ignores the generated %s', (path) => {
  expect(readFileSync('.gitignore', 'utf8').split(/\r?\n/)).toContain(`/${path.split('/')[0]}/`);
});
