/** What the user asked for, checked before any file is touched. */

import { parseArgs } from 'node:util';
import { MAX_CONTEXT_LENGTH } from '../shared/lengths.js';

export const HELP = `Usage:
  zkdilithium keygen NAME                    writes NAME.key and NAME.pub, and never overwrites
  zkdilithium sign --key NAME.key FILE       writes FILE.sig, and replaces only a signature
  zkdilithium verify --key NAME.pub FILE     checks FILE.sig
  zkdilithium gate --config gate.json        protects a site with credentials: see docs/gate.md
  zkdilithium wallet --config FILE --out DIR writes the wallet's page: see docs/links.md

Options:
  -k, --key PATH         the key: a JWK, hex, base64 or raw bytes
  -c, --context TEXT     binds the signature to one purpose, and is much faster on a large file
  -s, --signature PATH   where the signature goes or comes from, in place of FILE.sig
  -h, --help
      --version

A path of - is standard input or output. Without FILE, standard input is read: sign then prints
the signature, and verify needs --signature.

Exit status: 0 if done or valid, 1 if the signature is not valid, 2 on any error.`;

/** The path that stands for standard input or output. */
export const STANDARD = '-';

/** The arguments of `sign` and `verify`. All but the context are paths. */
export interface Job {
  file: string;
  key: string;
  signature: string;
  context: Uint8Array;
}

export type Request =
  | { command: 'help' | 'version' }
  | { command: 'keygen'; name: string }
  | { command: 'gate'; config: string }
  | { command: 'wallet'; config: string; out: string }
  | ({ command: 'sign' | 'verify' } & Job);

/** The options that each command takes. */
const OPTIONS = {
  keygen: [],
  sign: ['key', 'context', 'signature'],
  verify: ['key', 'context', 'signature'],
  gate: ['config'],
  wallet: ['config', 'out'],
} satisfies Record<string, string[]>;

const isCommand = (word: string): word is keyof typeof OPTIONS => Object.hasOwn(OPTIONS, word);

function misuse(problem: string): never {
  throw new Error(`${problem}. See 'zkdilithium --help'`);
}

/** `parseArgs` would keep the last of several values, without a word. */
function takeOne(values: string[] | undefined, what: string): string | undefined {
  if (values && values.length > 1) misuse(`give one ${what}, not ${values.length}`);
  return values?.[0];
}

function encodeContext(text: string): Uint8Array {
  // Node puts this character for bytes that are not UTF-8, so two such contexts could become one.
  if (text.includes('\ufffd')) misuse('--context is not valid UTF-8');
  const bytes = Buffer.from(text);
  if (bytes.length > MAX_CONTEXT_LENGTH) {
    misuse(`--context may have ${MAX_CONTEXT_LENGTH} bytes of UTF-8, but has ${bytes.length}`);
  }
  return bytes;
}

/** @param typing - Whether standard input is a terminal, which is read only if asked for by name. */
export function parse(args: string[], typing: boolean): Request {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      key: { type: 'string', short: 'k', multiple: true },
      context: { type: 'string', short: 'c', multiple: true },
      signature: { type: 'string', short: 's', multiple: true },
      config: { type: 'string', multiple: true },
      out: { type: 'string', multiple: true },
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean' },
    },
  });
  const [command = '', ...operands] = positionals;
  // These succeed, so a FILE of such a name would otherwise pass for verified.
  if (values.key && (values.help || values.version)) misuse('--help and --version take no --key');
  if (values.help || command === 'help') return { command: 'help' };
  if (values.version) return { command: 'version' };

  if (!isCommand(command)) {
    const known = Object.keys(OPTIONS)
      .join(', ')
      .replace(/, (\w+)$/, ' or $1');
    misuse(`the command must be ${known}${command ? `, not '${command}'` : ''}`);
  }
  const taken: string[] = OPTIONS[command];
  const stray = Object.keys(values).find((option) => !taken.includes(option));
  if (stray) misuse(`${command} takes no --${stray}`);

  if (command === 'keygen') {
    const name = takeOne(operands, 'NAME') ?? '';
    if (/(^-?|[/\\])$/.test(name)) misuse('keygen needs a NAME for its two files');
    return { command, name };
  }
  if (command === 'gate' || command === 'wallet') {
    const config = takeOne(values.config, '--config') ?? misuse(`${command} needs --config`);
    if (operands.length > 0) misuse(`${command} takes no FILE`);
    if (command === 'gate') return { command, config };
    return { command, config, out: takeOne(values.out, '--out') || misuse('wallet needs --out') };
  }

  const key = takeOne(values.key, '--key') ?? misuse(`${command} needs --key`);
  const file = takeOne(operands, 'FILE') ?? (typing ? misuse(`${command} needs a FILE`) : STANDARD);
  const beside = file === STANDARD ? undefined : `${file}.sig`;
  const signature =
    takeOne(values.signature, '--signature') ??
    beside ??
    (command === 'sign' ? STANDARD : misuse('to verify standard input, give --signature'));
  const inputs = command === 'sign' ? [file, key] : [file, key, signature];
  if (inputs.filter((path) => path === STANDARD).length > 1) {
    misuse('only one of FILE, --key and --signature can come from standard input');
  }
  return {
    command,
    file,
    key,
    signature,
    context: encodeContext(takeOne(values.context, '--context') ?? ''),
  };
}
