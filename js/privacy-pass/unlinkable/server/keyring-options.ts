/** The options that say where an origin gets the issuer's keys and revocation lists. */

import type { IssuerInfo, RevocationList } from '../../../credentials/types.js';
import { checkFunction, checkInteger } from '../../../shared/arguments.js';
import type { Bytes } from '../../../shared/types.js';
import { isSecure } from '../../common/names.js';
import type { TrustedKey } from '../../common/server/redeemer.js';
import { locateDirectory } from '../../common/wire/directory.js';
import { type RawList, readGivenLists } from '../wire/lists.js';
import { readPins } from '../wire/pins.js';
import { readIssuerInfos } from './credential-keys.js';
import type { IssuerSource } from './issuer-reader.js';

/** Where an origin gets keys and lists. One of `issuerUrl`, `lists` and `revocation: false` is required. */
export interface KeyringOptions {
  /**
   * The issuer's scheme, host, port and base path. Its keys and revocation lists are read from there.
   * It must be HTTPS, unless it is on loopback or the keys are pinned.
   */
  issuerUrl?: string | URL | undefined;
  /** After how many seconds they are read again, up to an hour. By default 60. */
  refresh?: number | undefined;
  /** Sends the requests to `issuerUrl`, in place of the global `fetch`. */
  fetch?: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
  /**
   * One to four of the issuer's keys. A holder has one quota under all of them. With `issuerUrl` they
   * are optional, and pin it: any other key in its directory is ignored.
   */
  keys?: readonly IssuerInfo[] | undefined;
  /** Pins `issuerUrl` in place of `keys`, by the `id` of each key, as bytes or in hex. */
  pin?: readonly (Bytes | string)[] | undefined;
  /** The first revocation list of each of `keys`, for an origin that is given them by `setLists`. */
  lists?: readonly (RevocationList | Bytes)[] | undefined;
  /** `false` checks no list: a revoked member is let in for as long as their credential lasts. */
  revocation?: false | undefined;
}

export const KEYRING_OPTIONS = [
  'issuerUrl',
  'refresh',
  'fetch',
  'keys',
  'pin',
  'lists',
  'revocation',
] as const;

type Fields = Record<(typeof KEYRING_OPTIONS)[number], unknown>;

export interface KeyringSettings {
  keys: TrustedKey<IssuerInfo>[] | undefined;
  /** The ids of `options.pin`, in base64url. */
  pins: string[] | undefined;
  lists: RawList[];
  needsLists: boolean;
  /** Its `period` is in milliseconds. */
  issuer: (IssuerSource & { period: number }) | undefined;
}

/** The directory's URL. Whoever can change an unpinned directory on its way can let anybody in. */
export function checkIssuerUrl(value: unknown, name: string, isPinned: boolean): URL {
  const directory = locateDirectory(value, name);
  if (isPinned || isSecure(directory)) return directory;
  throw new TypeError(
    `${name} must be an https URL, since the keys come from there. For http beyond loopback, list their ids in pin`,
  );
}

function readIssuer(fields: Fields): KeyringSettings['issuer'] {
  if (fields.issuerUrl === undefined) {
    const idle = (['refresh', 'fetch', 'pin'] as const).find(
      (option) => fields[option] !== undefined,
    );
    if (idle) throw new TypeError(`options.${idle} needs options.issuerUrl`);
    return undefined;
  }
  if (fields.fetch !== undefined) checkFunction(fields.fetch, 'options.fetch');
  const isPinned = fields.keys !== undefined || fields.pin !== undefined;
  return {
    directory: checkIssuerUrl(fields.issuerUrl, 'options.issuerUrl', isPinned),
    fetch: fields.fetch as IssuerSource['fetch'],
    period: 1000 * checkInteger(fields.refresh ?? 60, 'options.refresh', 1, 3600),
  };
}

export function readKeyringOptions(fields: Fields): KeyringSettings {
  const { keys, pin, lists, revocation } = fields;
  const issuer = readIssuer(fields);
  if (revocation !== undefined && revocation !== false) {
    throw new TypeError('options.revocation may only be false: lists are checked by default');
  }
  const needsLists = revocation === undefined;
  if (needsLists && !issuer && lists === undefined) {
    throw new TypeError(
      "options must say where revocation lists come from: write issuerUrl: 'https://issuer.example', or lists: [list] to set them by hand, or revocation: false to let revoked members in",
    );
  }
  if (lists !== undefined && (issuer || !needsLists)) {
    throw new TypeError(
      `options.lists does not go with ${issuer ? 'issuerUrl' : 'revocation: false'}`,
    );
  }
  if (pin !== undefined && keys !== undefined) {
    throw new TypeError('options.pin does not go with keys, which are pins themselves');
  }
  return {
    pins: readPins(pin, 'options.pin'),
    keys: issuer && keys === undefined ? undefined : readIssuerInfos(keys, 'options.keys'),
    lists: readGivenLists(lists ?? [], 'options.lists'),
    needsLists,
    issuer,
  };
}
