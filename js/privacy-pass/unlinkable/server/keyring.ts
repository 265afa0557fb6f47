/**
 * The keys that an origin accepts, each with its revocation list.
 *
 * A proof holds for one list only. So the processes of an origin share each new list through their
 * store, and each looks there before it hands out a list or checks a token. Whichever process a
 * client reaches, it then meets the same list, however the processes' refreshes are timed.
 */

import { IssuerInfo } from '../../../credentials/info.js';
import type * as types from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import { concat, equal } from '../../../shared/bytes.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { canonicalName } from '../../common/names.js';
import { canKeep, type OriginSettings } from '../../common/server/origin-options.js';
import type { Refusal, TrustedKey } from '../../common/server/redeemer.js';
import { cleanText } from '../../common/wire/answers.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type RawList, readGivenLists, refuseList } from '../wire/lists.js';
import { MAX_KEYS } from '../wire/messages.js';
import { readIssuerInfos } from './credential-keys.js';
import { HeldDirectory } from './held-directory.js';
import { type CheckedList, HeldList } from './held-list.js';
import { fetchKeys, fetchList, type IssuerSource } from './issuer-reader.js';
import type { KeyringSettings } from './keyring-options.js';
import { Refresher } from './refresher.js';
import { type Share, SharedValue } from './shared-value.js';

type Key = TrustedKey<types.IssuerInfo>;

/** A key under which tokens can be checked now. It has no list only with `revocation: false`. */
export type ServedKey = TrustedKey<{
  info: types.IssuerInfo;
  list: types.RevocationList | undefined;
}>;

/** The least time between two refreshes that are brought forward, in milliseconds. */
const RETRY = 5000;

/** The refusal for an exception. A list may expire while a token waits for its check. */
export function explainFailure(cause: unknown): Refusal<'no-list' | 'internal'> {
  const lacksList =
    cause instanceof ZkDilithiumError &&
    ['REVOCATIONS_EXPIRED', 'REVOCATIONS_UNAVAILABLE'].includes(cause.code);
  return { ok: false, reason: lacksList ? 'no-list' : 'internal', cause };
}

/** Node's `fetch` says only that it failed, and keeps the reason in `cause`. */
function describeFailure(error: Error | undefined): string {
  const detail =
    error instanceof TypeError && (error.cause as { code?: unknown } | undefined)?.code;
  return cleanText(`${error?.message ?? error}${detail ? ` (${detail})` : ''}`);
}

/** Waits for all tasks, so that one failure stops no other, and then throws the first. */
async function finishAll(tasks: Promise<unknown>[]): Promise<void> {
  const failed = (await Promise.allSettled(tasks)).find((each) => each.status === 'rejected');
  if (failed) throw failed.reason;
}

export class Keyring {
  readonly needsLists: boolean;
  /** The keys of the options or of `setKeys`. With an issuer to read from, they are pins. */
  #given: Key[] | undefined;
  /** The ids of `options.pin`, in base64url. They count until keys are given. */
  readonly #pins: string[] | undefined;
  readonly #share: Share;
  readonly #directory: HeldDirectory | undefined;
  readonly #refresher: Refresher | undefined;
  /** By the ids of their keys. A key that has gone keeps its list, in case it comes back. */
  readonly #lists = new Map<string, HeldList>();

  constructor({ keys, pins, lists, needsLists, issuer }: KeyringSettings, origin: OriginSettings) {
    const { store, storeTimeout } = origin;
    const suffix = `${canonicalName(origin.name)}:${canonicalName(origin.issuerName)}`;
    this.needsLists = needsLists;
    this.#given = keys;
    this.#pins = pins;
    this.#share = (name, sharer) =>
      canKeep(store)
        ? new SharedValue(store, storeTimeout, `${name}:${suffix}`, sharer)
        : undefined;
    for (const list of lists) this.#offer(list);
    if (!issuer) return;
    this.#directory = new HeldDirectory(this.#share);
    this.#refresher = new Refresher({
      run: (signal) => this.#readIssuer(issuer, signal),
      planNext: (start) => {
        // Processes that cannot share a list at least change it at the same moment.
        const from = canKeep(store) ? start : start - (start % issuer.period);
        return Math.min(from + issuer.period, this.#planEarlyRefresh());
      },
    });
  }

  get given(): readonly Key[] | undefined {
    return this.#given;
  }

  /** The keys that are trusted now, with a list or without. */
  get keys(): readonly Key[] {
    if (!this.#directory) return this.#given ?? [];
    return this.#directory.keys.filter(({ id }) => this.#isPinned(id)).slice(0, MAX_KEYS);
  }

  setKeys(keys: unknown): void {
    this.#given = readIssuerInfos(keys, 'keys');
  }

  async setLists(given: unknown): Promise<void> {
    if (!this.needsLists) throw new TypeError('setLists does not go with revocation: false');
    const lists = readGivenLists(given, 'lists');
    await this.#update(() => finishAll(lists.map(async (list) => this.#offer(list))));
  }

  async refresh(): Promise<void> {
    if (!this.#refresher) throw new TypeError('refresh() needs options.issuerUrl');
    await this.#refresher.refresh();
  }

  close(): void {
    this.#refresher?.close();
  }

  /** {@link Keyring.prepare}, which asks the issuer again at once if it must, and throws the cause. */
  async ready(): Promise<void> {
    if (this.#refresher?.failure && !this.#canServe()) await this.refresh().catch(() => {});
    const refused = await this.prepare(true);
    if (refused) throw refused.cause;
  }

  /**
   * Gives a refusal unless some key can be served.
   * @param mustAgree - Whether the lists are about to be used, and so must be those of the store.
   */
  async prepare(mustAgree: boolean): Promise<Refusal<'no-list' | 'store-failed'> | undefined> {
    await this.#refresher?.catchUp(!this.#canServe());
    try {
      const isWhole = this.keys.length > 0 && this.keys.every((key) => this.#isServed(key));
      if (mustAgree || !isWhole) await this.#sync();
    } catch (cause) {
      return { ok: false, reason: 'store-failed', cause };
    }
    if (this.#canServe()) return undefined;
    return { ok: false, reason: 'no-list', cause: this.#explainLack(this.keys) };
  }

  /**
   * Those of these keys that have a list in force.
   * @throws `ZkDilithiumError` `REVOCATIONS_EXPIRED` or `REVOCATIONS_UNAVAILABLE` if none has.
   */
  serve(keys: readonly Key[]): ServedKey[] {
    const served = keys.filter((key) => this.#isServed(key));
    if (served.length === 0) throw this.#explainLack(keys);
    return served.map((key) => ({
      id: key.id,
      key: { info: key.key, list: this.#findList(key)?.list },
    }));
  }

  /** All lists in force, as a client gets them. */
  joinLists(): OwnedBytes {
    const served = this.keys.filter((key) => this.#isServed(key));
    return concat(...served.map((key) => this.#findList(key)?.bytes ?? []));
  }

  #isPinned(id: Uint8Array): boolean {
    if (this.#given) return this.#given.some((pin) => equal(pin.id, id));
    return this.#pins?.includes(toBase64url(id)) ?? true;
  }

  #openList({ key, id }: Key): HeldList {
    const keyId = toBase64url(id);
    const list = this.#lists.get(keyId) ?? new HeldList(key, this.#share);
    this.#lists.set(keyId, list);
    return list;
  }

  #findList(key: Key): CheckedList | undefined {
    return this.needsLists ? this.#openList(key).held : undefined;
  }

  /** In milliseconds since 1970, and 0 for a key that lacks its list. */
  #findExpiry(key: Key): number {
    return this.needsLists ? (this.#findList(key)?.list.expires.getTime() ?? 0) : Infinity;
  }

  #isServed(key: Key): boolean {
    return Date.now() < this.#findExpiry(key);
  }

  #canServe(): boolean {
    return this.keys.some((key) => this.#isServed(key));
  }

  #explainLack(keys: readonly Key[]): ZkDilithiumError {
    const cause = this.#refresher?.failure;
    const advice = this.#refresher ? '' : ': call setLists';
    const why = cause ? `: ${cause.message}` : advice;
    const expiry = Math.max(0, ...keys.map((key) => this.#findExpiry(key)));
    if (expiry > 0) {
      const message = `the revocation list expired at ${new Date(expiry).toISOString()}${why}`;
      return new ZkDilithiumError('REVOCATIONS_EXPIRED', message, { cause });
    }
    const lack = keys.length > 0 ? 'revocation list' : 'key of its issuer';
    const message = `the origin has no ${lack} yet${why}`;
    return new ZkDilithiumError('REVOCATIONS_UNAVAILABLE', message, { cause });
  }

  /** Halfway to the first expiry, so that a short-lived list or an outage gets further tries. */
  #planEarlyRefresh(): number {
    const expiries = this.keys.map((key) => this.#findExpiry(key));
    const left = expiries.length > 0 ? Math.min(...expiries) - Date.now() : 0;
    return Date.now() + Math.max(RETRY, left / 2);
  }

  #offer(list: RawList): void {
    const key = this.keys.find(({ id }) => toBase64url(id) === list.keyId);
    if (!key) throw refuseList('is for another issuer, or for a key that this origin lacks');
    this.#openList(key).offer(list);
  }

  async #sync(): Promise<void> {
    await this.#directory?.sync();
    if (this.needsLists) await finishAll(this.keys.map((key) => this.#openList(key).sync()));
  }

  /** Runs a change against what the store has, as after a restart, and then shares what it brought. */
  async #update(change: () => Promise<void>): Promise<void> {
    // A store that is down must not keep a revocation from this process. The second call reports it.
    await this.#sync().catch(() => {});
    await change().finally(() => this.#sync());
  }

  #readIssuer(source: IssuerSource, signal: AbortSignal): Promise<void> {
    return this.#update(() =>
      this.#takeFromIssuer(source, signal).catch((cause) => {
        const message = `reading ${source.directory.origin} failed: ${describeFailure(cause)}`;
        const code = cause instanceof ZkDilithiumError ? cause.code : 'REVOCATIONS_UNAVAILABLE';
        throw new ZkDilithiumError(code, message, { cause });
      }),
    );
  }

  async #takeFromIssuer(source: IssuerSource, signal: AbortSignal): Promise<void> {
    const listed = await fetchKeys(source, signal);
    if (!this.#given && !this.#pins && listed.length > MAX_KEYS) {
      throw new Error(`its directory has more than ${MAX_KEYS} keys: list some in options.pin`);
    }
    const wanted = listed.filter(({ bytes }) => this.#isPinned(sha256(bytes)));
    // A key that is not wanted may be of any kind, but these must be sound.
    for (const { bytes } of wanted) IssuerInfo.fromBytes(bytes);
    const fetched = this.needsLists ? wanted.map((key) => fetchList(source, key, signal)) : [];
    // New keys wait for their lists, or an origin whose only key changes would have none to serve.
    await Promise.allSettled(fetched);
    // A refresh that has been given up must not undo a later one.
    signal.throwIfAborted();
    this.#directory?.offer(listed.map(({ bytes }) => bytes));
    if (wanted.length === 0) throw new Error('its directory has none of the pinned keys');
    await finishAll(
      fetched.map(async (list, index) => {
        const id = sha256(wanted[index]?.bytes as Uint8Array);
        const key = this.keys.find((each) => equal(each.id, id));
        if (key) this.#openList(key).offer(await list);
      }),
    );
  }
}
