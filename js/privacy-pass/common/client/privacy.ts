/** The settings of `fetch` that keep a browser from adding what would tell its visits apart. */

/** For requests that are made only to see what the platform does with them, and are never sent. */
const NOWHERE = 'https://example.invalid/';

/** The setting for a cache mode, or none on a platform that throws for it, as workerd may. */
export function requestCacheMode(cache: RequestCache): { cache?: RequestCache } {
  try {
    new Request(NOWHERE, { cache });
    return { cache };
  } catch {
    return {};
  }
}

/** No cookie, no `Referer` and no `ETag` of an earlier visit, but for what the caller has set. */
export function choosePrivacySettings(
  input: string | URL | Request,
  init: RequestInit | undefined,
): RequestInit {
  // A `Request` has every field whether or not it was set, so only a value that differs from the
  // platform's default can be told to be the caller's.
  const blank = new Request(NOWHERE);
  const given = input instanceof Request ? input : blank;
  const readChoice = <Name extends keyof RequestInit & keyof Request>(
    name: Name,
  ): RequestInit[Name] =>
    init?.[name] ?? (given[name] === blank[name] ? undefined : (given[name] as RequestInit[Name]));

  const [cache, referrer] = [readChoice('cache'), readChoice('referrer')];
  return {
    credentials: readChoice('credentials') ?? 'omit',
    ...(cache ? { cache } : requestCacheMode('no-store')),
    ...(referrer !== undefined && { referrer }),
    // A caller who names a referrer wants it sent, under the platform's usual policy.
    referrerPolicy: readChoice('referrerPolicy') ?? (referrer ? '' : 'no-referrer'),
  };
}
