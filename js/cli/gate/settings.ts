/** The gate's settings. All are checked before it touches a file or the network, and each error names its field. */

import { resolve } from 'node:path';
import { MAX_LIMIT } from '../../credentials/limits.js';
import { RULE_FIELDS } from '../../credentials/rules.js';
import { canonicalName, checkServerName, parseUrl } from '../../privacy-pass/common/names.js';
import { checkRisk, type RedisStoreOptions } from '../../privacy-pass/stores/redis.js';
import { checkIssuerUrl } from '../../privacy-pass/unlinkable/server/keyring-options.js';
import { checkWalletUrl } from '../../privacy-pass/unlinkable/server/site-address.js';
import { MAX_DURATION } from '../../privacy-pass/unlinkable/wire/messages.js';
import { readPins } from '../../privacy-pass/unlinkable/wire/pins.js';
import { type RoutePolicy, readRouteRules } from '../../privacy-pass/unlinkable/wire/policy.js';
import { checkFields, checkInteger, checkList, checkString } from '../../shared/arguments.js';
import { checkOpenRules, type OpenRule } from './paths.js';

export interface Address {
  host: string;
  port: number;
}

export interface RedisSettings extends RedisStoreOptions {
  redis: string;
}

export interface Settings {
  name: string;
  listen: Address;
  monitor: Address | undefined;
  upstream: URL;
  /** In milliseconds. */
  timeout: number;
  open: OpenRule[];
  issuerName: string;
  issuerUrl: string;
  /** The ids of the keys to trust, in hex. */
  pin: string[] | undefined;
  refresh: number;
  policy: RoutePolicy;
  limit: number;
  window: number;
  passLifetime: number;
  wallets: string[];
  /** The path of a file. */
  refusalPage: string | undefined;
  store: { sqlite: string } | RedisSettings;
}

/** Each field that has no default, with an example for the message. */
const REQUIRED = {
  name: '"archive.example"',
  listen: '8080',
  upstream: '"http://127.0.0.1:3000"',
  issuerName: '"library.example"',
  policy: '{ "show": ["branch"] }, or {} for any member',
  limit: '10',
  window: '86400',
  wallets: '["https://wallet.example"]',
};

const FIELDS = [
  ...(Object.keys(REQUIRED) as (keyof typeof REQUIRED)[]),
  ...(['open', 'issuerUrl', 'pin', 'refresh', 'passLifetime', 'refusalPage'] as const),
  ...(['store', 'monitor', 'timeout'] as const),
];

/** A bare port is on loopback, so that the gate faces a network only where it is told to. */
function checkAddress(value: unknown, name: string): Address {
  const isText = typeof value === 'string' || typeof value === 'number';
  const form = /^(?:([\w.-]+):|\[([\da-f:.]+)\]:)?(\d{1,5})$/i;
  const [, host, ipv6, port] = form.exec(isText ? String(value) : '') ?? [];
  if (Number(port) <= 0xffff) return { host: host ?? ipv6 ?? '127.0.0.1', port: Number(port) };
  throw new TypeError(`${name} must be a port, or an address and a port such as "0.0.0.0:8080"`);
}

function checkName(value: unknown, name: string): string {
  const text = canonicalName(checkServerName(value, name));
  if (parseUrl(`https://${text}`)?.host === text) return text;
  throw new TypeError(`${name} must be a host as a browser writes it, such as example.com:8443`);
}

function checkUpstream(value: unknown, listen: Address): URL {
  const url = parseUrl(checkString(value, 'upstream'));
  if (!url || url.href !== `${url.origin}/`) {
    throw new TypeError(
      `upstream must be a URL with no path or user, such as ${REQUIRED.upstream}`,
    );
  }
  const isLocal = [listen.host, 'localhost', '127.0.0.1'].includes(url.hostname);
  if (isLocal && url.port === String(listen.port)) {
    throw new RangeError('upstream has the port of listen, so the gate would ask itself');
  }
  return url;
}

function checkPolicy(value: unknown): RoutePolicy {
  readRouteRules(checkFields(value, 'policy', RULE_FIELDS), 'policy');
  return value as RoutePolicy;
}

function checkFile(value: unknown, name: string, folder: string): string {
  if (checkString(value, name) === '') throw new RangeError(`${name} must not be empty`);
  return resolve(folder, value as string);
}

function checkStore(value: unknown, folder: string): Settings['store'] {
  const fields = checkFields(value, 'store', ['sqlite', 'redis', 'prefix', 'acceptRisks']);
  const { sqlite = 'gate.db', redis, prefix, acceptRisks = [] } = fields;
  if (redis === undefined) {
    const idle = Object.keys(fields).find((field) => field !== 'sqlite');
    if (idle) throw new TypeError(`store.${idle} needs store.redis`);
    return { sqlite: checkFile(sqlite, 'store.sqlite', folder) };
  }
  if ('sqlite' in fields) throw new TypeError('store takes sqlite or redis, and not both');
  const url = checkString(redis, 'store.redis');
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new TypeError('store.redis must be a URL such as "redis://127.0.0.1:6379"');
  }
  return {
    redis: url,
    prefix: prefix === undefined ? prefix : checkString(prefix, 'store.prefix'),
    acceptRisks: checkList(acceptRisks, 'store.acceptRisks', 0, checkRisk),
  };
}

/** @param folder - Where the paths of files start from. */
export function readSettings(value: unknown, folder: string): Settings {
  const fields = checkFields(value, 'settings', FIELDS);
  for (const [field, example] of Object.entries(REQUIRED)) {
    if (!(field in fields))
      throw new TypeError(`${field} is missing: write "${field}": ${example}`);
  }
  const [issuerName, listen] = [
    checkName(fields.issuerName, 'issuerName'),
    checkAddress(fields.listen, 'listen'),
  ];
  const { issuerUrl = `https://${issuerName}`, refresh = 60, passLifetime = 0 } = fields;
  const { open = [], timeout = 60, store = {}, monitor, refusalPage, pin } = fields;
  checkIssuerUrl(checkString(issuerUrl, 'issuerUrl'), 'issuerUrl', !!readPins(pin, 'pin'));
  return {
    name: checkName(fields.name, 'name'),
    listen,
    monitor: monitor === undefined ? monitor : checkAddress(monitor, 'monitor'),
    upstream: checkUpstream(fields.upstream, listen),
    timeout: 1000 * checkInteger(timeout, 'timeout', 1, MAX_DURATION),
    open: checkOpenRules(open, 'open'),
    issuerName,
    issuerUrl: issuerUrl as string,
    pin: pin as string[] | undefined,
    refresh: checkInteger(refresh, 'refresh', 1, 3600),
    policy: checkPolicy(fields.policy),
    limit: checkInteger(fields.limit, 'limit', 1, MAX_LIMIT),
    window: checkInteger(fields.window, 'window', 1, MAX_DURATION),
    passLifetime: checkInteger(passLifetime, 'passLifetime', 0, MAX_DURATION),
    wallets: checkList(fields.wallets, 'wallets', 1, checkWalletUrl).map(({ href }) => href),
    refusalPage:
      refusalPage === undefined ? refusalPage : checkFile(refusalPage, 'refusalPage', folder),
    store: checkStore(store, folder),
  };
}
