/** Spent tokens in Redis. */

import { checkFields, checkString } from '../../shared/arguments.js';
import { toBase64url } from '../../shared/base64url.js';
import { describe } from '../../shared/describe.js';
import { randomBytes } from '../../shared/random.js';
import type { SpentTokenStore } from './store.js';

/** A client of ioredis, which has `call`, or of node-redis, which has `sendCommand`. */
export type RedisClient =
  | { call(command: string, ...args: string[]): PromiseLike<unknown> }
  | { sendCommand(args: string[]): PromiseLike<unknown> };

type Send = (command: 'SET' | 'GET', ...args: string[]) => PromiseLike<unknown>;

interface Ioredis {
  call(command: string, ...args: string[]): PromiseLike<unknown>;
  sendCommand(command: unknown): unknown;
  options?: { keyPrefix?: unknown };
}

/** Older versions of ioredis find a command's key only if its name is in lower case. */
function viaCall(client: Pick<Ioredis, 'call'>): Send {
  return (command, ...args) => client.call(command.toLowerCase(), ...args);
}

/** The same connection, without the client's `keyPrefix`. ioredis has no option for that. */
function withoutKeyPrefix(client: Ioredis): Send {
  const view: Ioredis = {
    call: client.call,
    sendCommand: (command) => client.sendCommand(command),
    options: { keyPrefix: '' },
  };
  return viaCall(view);
}

/**
 * Raw commands, because clients differ in how `set` takes its options, and drop those they do not
 * know. `bare` sends keys as they are, and `prefixed` behind the `keyPrefix` of ioredis.
 */
function sendersOf(client: RedisClient): { bare: Send; prefixed?: Send } {
  if (typeof client === 'object' && client !== null) {
    // ioredis has a `sendCommand` too, which takes something else.
    if ('call' in client && typeof client.call === 'function') {
      const ioredis = client as Ioredis;
      if (!ioredis.options?.keyPrefix) return { bare: viaCall(client) };
      return { bare: withoutKeyPrefix(ioredis), prefixed: viaCall(client) };
    }
    if ('sendCommand' in client && typeof client.sendCommand === 'function') {
      return { bare: (...command) => client.sendCommand(command) };
    }
  }
  throw new TypeError(
    `client must be an object with call (ioredis) or sendCommand (node-redis), not ${describe(client)}`,
  );
}

function ifForbidden<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (String((error as Error | undefined)?.message).startsWith('NOPERM')) return value;
    throw error;
  };
}

/**
 * Whether this call is the one that wrote `key`. A client sends a command again if its reply is
 * lost, and then finds its own record, so each call writes a random mark by which it knows that.
 */
async function claim(send: Send, key: string, ttl: number): Promise<boolean> {
  const mark = toBase64url(randomBytes(18));
  const reply = await send('SET', key, mark, 'NX', 'PX', String(ttl));
  // A user who may only SET cannot read the mark, so takes every record for another's.
  const readMark = (): Promise<unknown> =>
    Promise.resolve(send('GET', key)).catch(ifForbidden(null));
  // A client can be set to give its replies as buffers.
  if (reply === null) return String(await readMark()) === mark;
  if (String(reply) === 'OK') return true;
  throw new Error(`Redis answered SET with ${describe(reply)}, which is neither OK nor null`);
}

/**
 * A store that records each token with one `SET key mark NX PX ttl`. The caller connects and closes
 * the client. Keys start with `prefix`, by default `zkdilithium:spent:`, whatever the client.
 */
export function redisStore(
  client: RedisClient,
  options: { prefix?: string | undefined } = {},
): SpentTokenStore {
  const { bare, prefixed } = sendersOf(client);
  const { prefix = 'zkdilithium:spent:' } = checkFields(options, 'options', ['prefix']);
  const start = checkString(prefix, 'options.prefix');
  return {
    async spend(id, ttl) {
      const first = claim(bare, start + id, ttl);
      if (!prefixed) return first;
      // The first release of this package keeps its records behind the `keyPrefix` under ioredis 6. Taking
      // that key too makes its records count here, and ours count there. A user whom Redis confines to
      // the `keyPrefix` has all of its records behind it.
      return (await first.catch(ifForbidden(true))) && claim(prefixed, start + id, ttl);
    },
  };
}
