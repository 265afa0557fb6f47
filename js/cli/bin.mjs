#!/usr/bin/env node
// The `zkdilithium` command. This file needs no build, so it can say when the build is missing.

import { existsSync } from 'node:fs';

const main = new URL('../../dist/esm/cli.js', import.meta.url);
if (existsSync(main)) {
  await import(main.href);
} else {
  console.error(
    'zkdilithium: the package is not built, as happens when it is installed from git with scripts ' +
      "off. Install its tarball, which 'npm pack --ignore-scripts=false GIT_URL' makes. " +
      "In a clone, run 'npm run build'.",
  );
  process.exitCode = 2;
}
