/** Data that earlier releases wrote, each in a folder of its own. Add to it, and never change it. */

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const locateFixture = (path: string) =>
  fileURLToPath(new URL(`fixtures/${path}`, import.meta.url));

export const readFixture = (path: string) => readFileSync(locateFixture(path), 'utf8');
