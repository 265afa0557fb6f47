/**
 * One way to send a command through any Redis client. Commands are raw, because clients differ in how
 * `set` takes its options, and drop those they do not know.
 */

import { describe } from '../../shared/describe.js';

/** A client or a cluster, of ioredis or node-redis. */
export type RedisClient =
  | { call(command: string, ...args: string[]): PromiseLike<unknown> }
  | { sendCommand(args: string[]): PromiseLike<unknown> }
  | {
      masters: unknown[];
      sendCommand(key: string, isReadonly: boolean, args: string[]): PromiseLike<unknown>;
    };

type Send = (command: string, ...args: string[]) => PromiseLike<unknown>;

export interface Connection {
  /** The key is the first of `args`, or the third for `EVAL`. It is sent without the client's `keyPrefix`. */
  send: Send;
  /** The reply to `INFO` of each server that takes writes. */
  readInfo(): Promise<unknown[]>;
  isReady(): boolean;
  keyPrefix: unknown;
}

interface Ioredis {
  call: Send;
  sendCommand(command: unknown): unknown;
  status?: string;
  options?: { keyPrefix?: unknown };
  /** Only a cluster has this. */
  nodes?(role: 'master'): Ioredis[];
}

interface NodeRedis {
  sendCommand(...args: unknown[]): PromiseLike<unknown>;
  isReady?: boolean;
  isOpen?: boolean;
  options?: { keyPrefix?: unknown };
  /** Only a cluster has these. */
  masters?: unknown[];
  nodeClient(node: unknown): NodeRedis | PromiseLike<NodeRedis>;
}

function adaptIoredis(client: Ioredis): Connection {
  const keyPrefix = client.options?.keyPrefix;
  // ioredis has no option to leave the prefix off one command, so `call` gets a view that has none.
  const bare: Ioredis = keyPrefix
    ? {
        call: client.call,
        sendCommand: (command) => client.sendCommand(command),
        options: { keyPrefix: '' },
      }
    : client;
  return {
    // Older versions find a command's key, which routes it in a cluster, only under a lower-case name.
    send: (command, ...args) => bare.call(command.toLowerCase(), ...args),
    readInfo: () =>
      Promise.all((client.nodes?.('master') ?? [client]).map((node) => node.call('info'))),
    // With `lazyConnect`, it waits for a first command to connect.
    isReady: () => [undefined, 'ready', 'wait'].includes(client.status),
    keyPrefix,
  };
}

function adaptNodeRedis(client: NodeRedis): Connection {
  const send: Send = (...args) => {
    const key = args[args[0] === 'EVAL' ? 3 : 1];
    // Nothing is marked as read-only, since a replica may not have the latest records.
    return client.masters ? client.sendCommand(key, false, args) : client.sendCommand(args);
  };
  const askMaster = async (node: unknown): Promise<unknown> =>
    (await client.nodeClient(node)).sendCommand(['INFO']);
  return {
    send,
    readInfo: () => Promise.all(client.masters?.map(askMaster) ?? [send('INFO')]),
    isReady: () => client.isReady ?? client.isOpen ?? true,
    keyPrefix: client.options?.keyPrefix,
  };
}

export function adaptClient(client: RedisClient): Connection {
  if (typeof client === 'object' && client !== null) {
    // ioredis has a `sendCommand` too, which takes something else.
    if ('call' in client && typeof client.call === 'function')
      return adaptIoredis(client as Ioredis);
    if ('sendCommand' in client && typeof client.sendCommand === 'function') {
      return adaptNodeRedis(client as NodeRedis);
    }
  }
  throw new TypeError(
    `client must be an object with call (ioredis) or sendCommand (node-redis), not ${describe(client)}`,
  );
}
