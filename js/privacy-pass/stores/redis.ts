/** Spent tokens in Redis. */

import { describe } from '../../signer/arguments.js';
import { fieldsOf, stringOf } from '../options.js';
import type { SpentTokenStore } from './spent.js';

/** A client of ioredis, which has `call`, or of node-redis, which has `sendCommand`. */
export type RedisClient =
  | { call(command: string, ...args: string[]): PromiseLike<unknown> }
  | { sendCommand(args: string[]): PromiseLike<unknown> };

/** Clients differ in how `set` takes its options, and drop those they do not know. So: raw commands. */
function senderOf(client: RedisClient): (...command: [string, ...string[]]) => unknown {
  if (typeof client === 'object' && client !== null) {
    // ioredis has a `sendCommand` too, which takes something else.
    if ('call' in client && typeof client.call === 'function') {
      return (...command) => client.call(...command);
    }
    if ('sendCommand' in client && typeof client.sendCommand === 'function') {
      return (...command) => client.sendCommand(command);
    }
  }
  throw new TypeError(
    `client must be an object with call (ioredis) or sendCommand (node-redis), not ${describe(client)}`,
  );
}

/**
 * A store that records each token with one `SET key 1 NX PX ttl`. The caller connects and closes
 * the client. Keys start with `prefix`, by default `zkdilithium:spent:`.
 */
export function redisStore(
  client: RedisClient,
  options: { prefix?: string | undefined } = {},
): SpentTokenStore {
  const send = senderOf(client);
  const { prefix = 'zkdilithium:spent:' } = fieldsOf(options, 'options', ['prefix']);
  const start = stringOf(prefix, 'options.prefix');
  return {
    async spend(id, ttl) {
      const reply = await send('SET', start + id, '1', 'NX', 'PX', String(ttl));
      if (reply === null) return false;
      // A client can be set to give its replies as buffers.
      if (String(reply) === 'OK') return true;
      throw new Error(`Redis answered SET with ${describe(reply)}, which is neither OK nor null`);
    },
  };
}
