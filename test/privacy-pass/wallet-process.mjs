/**
 * Adds its name to the list in a wallet file, once it is told to. Arguments: the file, the name, how
 * many times, and optionally the number of the file operation in the middle of which it is killed.
 */

import { once } from 'node:events';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { fileWallet } from 'zkdilithium/privacy-pass/node';

const [file, name, times, fatal] = process.argv.slice(2);

let operations = 0;
function dieIn(target, method, before = async () => {}) {
  const real = target[method];
  target[method] = async function (...args) {
    if (++operations === Number(fatal)) {
      await before.apply(this, args);
      process.kill(process.pid, 'SIGKILL');
    }
    return real.apply(this, args);
  };
}
const handle = await fs.open(new URL(import.meta.url));
dieIn(Object.getPrototypeOf(handle), 'writeFile', function (text) {
  return this.write(text.slice(0, text.length / 2));
});
dieIn(Object.getPrototypeOf(handle), 'sync');
dieIn(fs, 'rename');
syncBuiltinESMExports();
await handle.close();

console.log('ready');
await once(process.stdin.resume(), 'end');
const wallet = fileWallet(file);
for (let time = 0; time < Number(times); time++) {
  await wallet.update((text) => JSON.stringify([...JSON.parse(text), name]));
}
