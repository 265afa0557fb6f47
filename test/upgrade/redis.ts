/** Redis as a fixture left it. */

import { createClient } from 'redis';
import { onTestFinished } from 'vitest';
import { redisStore } from 'zkdilithium/privacy-pass';
import { startRedis } from '../privacy-pass/processes.js';

/** A store on a new Redis that has run `commands`. */
export async function restoreRedis(commands: string[][]) {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const client = await createClient({ url: redis.url }).connect();
  onTestFinished(() => client.destroy());
  for (const command of commands) await client.sendCommand(command);
  return redisStore(client);
}
