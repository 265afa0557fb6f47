/** Runs the command line, and sets the exit status. */

import { createRequire } from 'node:module';
import { isatty } from 'node:tty';
import { HELP, parse, STANDARD } from './arguments.js';
import { type Keys, keygen, sign, tell, verify } from './commands.js';
import { save } from './files.js';

const STATUS = { done: 0, notValid: 1, error: 2 } as const;

/** The addon is faster, where the package has one. Both give the same bytes. */
const loadKeys = (): Promise<Keys> => import('../native.js').catch(() => import('../index.js'));

async function run(): Promise<number> {
  const request = parse(process.argv.slice(2), isatty(0));
  switch (request.command) {
    case 'help':
      await save(STANDARD, `${HELP}\n`);
      break;
    case 'version':
      await save(STANDARD, `${createRequire(import.meta.url)('../../package.json').version}\n`);
      break;
    case 'keygen':
      await keygen(await loadKeys(), request.name);
      break;
    case 'sign':
      await sign(await loadKeys(), request);
      break;
    case 'verify':
      return (await verify(await loadKeys(), request)) ? STATUS.done : STATUS.notValid;
  }
  return STATUS.done;
}

// Node's own status for an uncaught error is 1, which here would mean a verdict.
process.on('uncaughtException', (error) => {
  tell(`zkdilithium: ${error.message}`);
  process.exit(STATUS.error);
});
process.exitCode = await run();
