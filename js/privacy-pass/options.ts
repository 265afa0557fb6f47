/** Checks of the options that several roles share. */

import { describe } from '../signer/arguments.js';

/** Unregistered. The letters are "ZD". */
const DEFAULT_TOKEN_TYPE = 0x5a44;

/** How far apart the clocks of origins, stores and clients may be, in milliseconds. */
export const MAX_SKEW = 300_000;

/** A host and an optional port: the authority of a URI, without a user or a comma. */
const SERVER_NAME = /^(?:(\[[\da-f:.]{2,45}\])|[\w\-.~%!$&'()*+;=]{1,255})(?::(\d{1,5}))?$/i;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

/** An http or https URL, or else `undefined`. */
export function parseUrl(text: unknown, base?: URL): URL | undefined {
  try {
    const url = new URL(text as string, base);
    return /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

export function isServerName(name: string): boolean {
  const [match, ipv6, port = 0] = SERVER_NAME.exec(name) ?? [];
  if (!match || Number(port) > 0xffff) return false;
  return ipv6 ? parseUrl(`http://${ipv6}`) !== undefined : !BAD_ESCAPE.test(name);
}

/** One spelling for all the names of a server. A missing port means 443 (RFC 9577, 2.1.1.1). */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/:443$/, '');
}

export function stringOf(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw new TypeError(`${name} must be a string, not ${describe(value)}`);
}

export function booleanOf(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw new TypeError(`${name} must be a boolean, not ${describe(value)}`);
}

export function serverNameOf(value: unknown, name: string): string {
  const text = stringOf(value, name);
  if (isServerName(text)) return text;
  throw new TypeError(
    `${name} must be an ASCII host with an optional port, such as example.com:8443, and not a URL`,
  );
}

export function integerOf(value: unknown, name: string, least: number, most: number): number {
  if (typeof value !== 'number') {
    throw new TypeError(`${name} must be a number, not ${describe(value)}`);
  }
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be an integer from ${least} to ${most}, not ${value}`);
}

export function tokenTypeOf(value: unknown = DEFAULT_TOKEN_TYPE): number {
  return integerOf(value, 'options.tokenType', 0, 0xffff);
}

export function checkFunction(value: unknown, name: string): void {
  if (typeof value === 'function') return;
  throw new TypeError(`${name} must be a function, not ${describe(value)}`);
}

/** The checked items of a list that must have at least `least`. */
export function listOf<T>(
  value: unknown,
  name: string,
  least: 0 | 1,
  itemOf: (item: unknown, name: string) => T,
): T[] {
  if (!Array.isArray(value)) {
    throw new TypeError(`${name} must be an array, not ${describe(value)}`);
  }
  if (value.length < least) throw new RangeError(`${name} must not be empty`);
  return Array.from(value, (item, index) => itemOf(item, `${name}[${index}]`));
}

/** The fields of an argument that must be an object with none but the `known` keys. */
export function fieldsOf<Key extends string>(
  value: unknown,
  name: string,
  known: readonly Key[],
): Record<Key, unknown> {
  const shape = `{ ${known.join(', ')} }`;
  if (describe(value) !== 'an Object') {
    throw new TypeError(`${name} must be an object, ${shape}, not ${describe(value)}`);
  }
  for (const key in value as object) {
    if (!known.includes(key as Key)) throw new TypeError(`${name}.${key} is not one of ${shape}`);
  }
  return value as Record<Key, unknown>;
}
