/** Records in Redis, which processes on several machines can share. */

import { checkFields, checkList, checkString } from '../../shared/arguments.js';
import { toBase64url } from '../../shared/base64url.js';
import { describe } from '../../shared/describe.js';
import { randomBytes } from '../../shared/random.js';
import { MAX_SKEW } from '../common/skew.js';
import { adaptClient, type Connection, type RedisClient } from './redis-clients.js';
import type { MemberStore, Store } from './store.js';

/** Options for {@link redisStore}. An unknown option is a `TypeError`. */
export interface RedisStoreOptions {
  /** What every key starts with, whatever the client's `keyPrefix`. By default `zkdilithium:spent:`. */
  prefix?: string | undefined;
  /** The ways in which this Redis may lose records, and so let a spent token be accepted again. */
  acceptRisks?: readonly ('restart' | 'eviction')[] | undefined;
}

/** What `INFO` must say to rule out each risk. Hosted services often bar `CONFIG`, but not `INFO`. */
const RISKS = {
  restart: { field: 'aof_enabled', safe: '1', setting: 'appendonly yes' },
  eviction: {
    field: 'maxmemory_policy',
    safe: 'noeviction',
    setting: 'maxmemory-policy noeviction',
  },
};
type Risk = keyof typeof RISKS;

/**
 * `swap` on one hash, and so on one server of a cluster. The arguments are the name, the value before
 * and the value after of each record. The empty string stands for no value.
 */
const SWAP = `
  for at = 1, #ARGV, 3 do
    if (redis.call('HGET', KEYS[1], ARGV[at]) or '') ~= ARGV[at + 1] then return 0 end
  end
  for at = 1, #ARGV, 3 do redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 2]) end
  return 1`;

export function checkRisk(risk: unknown, name: string): Risk {
  if (Object.hasOwn(RISKS, checkString(risk, name))) return risk as Risk;
  throw new RangeError(`${name} must be 'restart' or 'eviction'`);
}

function findField(info: unknown, field: string): string | undefined {
  return new RegExp(`^${field}:(\\S+)`, 'm').exec(String(info))?.[1];
}

const isForbidden = (error: unknown): boolean => String(error).includes('NOPERM');

/** By how many milliseconds this machine's clock is ahead of a server's, if that is more than is allowed for. */
function measureLead(info: unknown): number {
  const lead = Date.now() - Number(findField(info, 'server_time_usec')) / 1000;
  return lead > MAX_SKEW ? Math.ceil(lead) : 0;
}

/** Throws unless every server rules out the `risks`. It gives their replies to `INFO`. */
async function checkServers(connection: Connection, risks: Risk[]): Promise<unknown[]> {
  if (risks.length === 0) return [];
  const advise = (open: Risk[]): string =>
    `or accept that a spent token may be taken again, with redisStore(client, { acceptRisks: ['${open.join("', '")}'] })`;
  const infos = await connection.readInfo().catch((cause) => {
    if (!isForbidden(cause) && !String(cause).includes('unknown command')) throw cause;
    throw new Error(
      `Redis refuses INFO, which shows whether it keeps its records. Allow it, ${advise(risks)}`,
      { cause },
    );
  });
  if (infos.length === 0) throw new Error('the Redis cluster has no servers yet');
  const open = risks.filter((risk) =>
    infos.some((info) => findField(info, RISKS[risk].field) !== RISKS[risk].safe),
  );
  if (open.length === 0) return infos;
  const settings = open.map((risk) => `"${RISKS[risk].setting}"`).join(' and ');
  throw new Error(
    `Redis may lose records through ${open.join(' and ')}. Set ${settings} in redis.conf or at your provider, ${advise(open)}`,
  );
}

/**
 * A store that records each token with one `SET key mark NX PX ttl`. Before its first use it checks
 * that Redis has an append-only file and evicts nothing. The caller connects and closes the client.
 *
 * If a client sends a `SET` again because its reply was lost, the store knows its own mark, and the
 * token is accepted. An issuer's members are in one hash, `members:<name>` after the prefix.
 */
export function redisStore(
  client: RedisClient,
  options: RedisStoreOptions = {},
): Store & MemberStore {
  const connection = adaptClient(client);
  const fields = checkFields(options, 'options', ['prefix', 'acceptRisks']);
  const prefix = checkString(fields.prefix ?? 'zkdilithium:spent:', 'options.prefix');
  const accepted = checkList(fields.acceptRisks ?? [], 'options.acceptRisks', 0, checkRisk);
  const risks = (Object.keys(RISKS) as Risk[]).filter((risk) => !accepted.includes(risk));
  /** It is undefined until the servers have passed their check. */
  let lead: number | undefined;

  /**
   * Checks the client, and the servers if this is the first use. It gives the time to add to each
   * record's life: a process that started with its clock ahead takes tokens whose window is yet to come.
   */
  async function prepare(): Promise<number> {
    // A client would queue the command and send it later, which spends a token that was refused.
    if (!connection.isReady()) {
      throw new Error(
        'the Redis client is not ready: it has not connected yet, or has lost its connection',
      );
    }
    lead ??= Math.max(0, ...(await checkServers(connection, risks)).map(measureLead));
    return lead;
  }

  /** @param needed - The commands to name if the user may not send this one. */
  async function ask(needed: string, command: string, ...args: string[]): Promise<unknown> {
    await prepare();
    try {
      return await connection.send(command, ...args);
    } catch (cause) {
      if (!isForbidden(cause)) throw cause;
      const example = `${connection.keyPrefix || 'app:'}zkdilithium:spent:`;
      throw new Error(
        `the Redis user needs ${needed} on keys that start with ${prefix}. If it is confined to another prefix, write redisStore(client, { prefix: '${example}' })`,
        { cause },
      );
    }
  }
  const askOfTable = ask.bind(undefined, 'HMGET, EVAL, HGET and HSET');

  /** Gives the reply as text, since a client can be set to give buffers. */
  async function send(command: string, key: string, ...args: string[]): Promise<string | null> {
    const reply = await ask('SET and GET', command, prefix + key, ...args);
    if (reply === null) return null;
    if (command === 'GET' || String(reply) === 'OK') return String(reply);
    throw new Error(`Redis answered SET with ${describe(reply)}, which is neither OK nor null`);
  }

  return {
    async spend(id, ttl) {
      // A client sends a command again if its reply is lost, and then finds its own record. So each
      // call writes a random mark, by which it knows that.
      const mark = toBase64url(randomBytes(18));
      const life = ttl + (await prepare());
      if (await send('SET', id, mark, 'NX', 'PX', String(life))) return true;
      return (await send('GET', id)) === mark;
    },
    async keep(name, value) {
      const key = `value:${name}`;
      const held =
        (await send('GET', key)) ??
        ((await send('SET', key, value, 'NX')) ? value : await send('GET', key));
      if (held === null) throw new Error(`Redis has lost ${prefix}${key}`);
      return held;
    },
    async put(name, value) {
      await send('SET', `value:${name}`, value);
    },
    async read(table, names) {
      const values = (await askOfTable('HMGET', prefix + table, ...names)) as unknown[];
      return values.map((value) => (value === null ? null : String(value)));
    },
    async swap(table, changes) {
      const args = changes.flatMap(({ name, before, after }) => [name, before ?? '', after]);
      return Number(await askOfTable('EVAL', SWAP, '1', prefix + table, ...args)) === 1;
    },
  };
}
