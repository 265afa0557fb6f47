// Loaded before the command, to disturb its writing. DISTURB is `how:n`, and acts before the nth call
// that changes the disk: `how` is a signal that the process gets, or the code of an error that the
// call throws. `link` in place of n means each attempt at a hard link.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const [how, when] = process.env.DISTURB.split(':');
let count = 0;

for (const name of ['writeFile', 'fsync', 'link', 'rename']) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    if (when === name || Number(when) === ++count) {
      if (!how.startsWith('SIG')) throw Object.assign(new Error(how), { code: how });
      process.kill(process.pid, how);
    }
    return real(...args);
  };
}
syncBuiltinESMExports();
