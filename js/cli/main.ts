/** Runs the command line, and sets the exit status. */

import { createRequire } from 'node:module';
import { isatty } from 'node:tty';
import { loadAddon } from '../engine/addon.js';
import { wasm } from '../engine/wasm.js';
import { createApi } from '../signer/api.js';
import { HELP, parse } from './arguments.js';
import { type Keys, keygen, sign, tell, verify } from './commands.js';
import { print } from './output.js';

const STATUS = { done: 0, notValid: 1, error: 2 } as const;

const require = createRequire(import.meta.url);

/** The addon is faster, where the package has one. Both give the same bytes. */
function loadKeys(): Keys {
  try {
    return createApi(loadAddon(require));
  } catch {
    return createApi(wasm);
  }
}

async function run(): Promise<number> {
  const request = parse(process.argv.slice(2), isatty(0));
  switch (request.command) {
    case 'help':
      await print(`${HELP}\n`);
      break;
    case 'version':
      await print(`${require('../../package.json').version}\n`);
      break;
    case 'keygen':
      await keygen(loadKeys(), request.name);
      break;
    case 'sign':
      await sign(loadKeys(), request);
      break;
    case 'gate':
      // Loaded only here, so that the other commands start no slower.
      await (await import('./gate/command.js')).runGate(request.config);
      break;
    case 'wallet':
      await (await import('./wallet/command.js')).writeWallet(request.config, request.out);
      break;
    case 'verify':
      return (await verify(loadKeys(), request)) ? STATUS.done : STATUS.notValid;
  }
  return STATUS.done;
}

// Node's own status for an uncaught error is 1, which here would mean a verdict.
process.on('uncaughtException', (error) => {
  tell(`zkdilithium: ${error.message}`);
  process.exit(STATUS.error);
});
process.exitCode = await run();
