/** Makes the project that the tests share: the files of `app/`, with the tarball installed. */

import { cpSync } from 'node:fs';
import { exec, installInto, remove, temporaryFolder } from '../../support/install.js';

export default function setUp({ provide }) {
  const project = temporaryFolder();
  installInto(project);
  exec('npm', ['pkg', 'set', 'type=module'], project);
  cpSync(new URL('../app', import.meta.url), project, { recursive: true });
  provide('project', project);
  return () => remove(project);
}
