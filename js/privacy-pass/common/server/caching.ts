/** Keeping a protected answer out of shared caches, which would serve it to anyone. */

/**
 * Headers that some shared caches obey in place of `Cache-Control`: those of RFC 9213, such as
 * `CDN-Cache-Control`, and their forerunners at nginx, Fastly, Varnish and Akamai.
 */
const OVERRIDES = /^(.+-cache-control|surrogate-control|edge-control|x-accel-expires)$/;

/** The directives that speak to a browser's own cache. Any other is dropped. */
const FOR_BROWSERS =
  /^(no-store|no-transform|immutable|must-revalidate|must-understand|(max-age|stale-while-revalidate|stale-if-error)="?\d+"?)$/;

/** The part of `Headers` that a Node response can offer too. Names are in lower case. */
export interface HeaderAccess {
  keys(): Iterable<string>;
  get(name: string): string | null;
  set(name: string, value: string): void;
  delete(name: string): void;
}

/** Marks an answer `private`. The visitor's browser may keep it for as long as the handler said. */
export function markPrivate(headers: HeaderAccess): void {
  const given = (headers.get('cache-control') ?? '').toLowerCase();
  const kept = new Set(
    given
      // This leaves `no-cache="a, b"` as the stricter `no-cache`.
      .replace(/=\s*"[^"]*[^"\d][^"]*"/g, '')
      .split(',')
      .map((directive) => directive.trim())
      .filter((directive) => directive === 'no-cache' || FOR_BROWSERS.test(directive)),
  );
  const expires = headers.get('expires');
  if (expires !== null && ![...kept].some((directive) => directive.startsWith('max-age'))) {
    // What is not a date, such as 0 or -1, means that the answer has expired.
    const left = expires.endsWith('GMT') ? Date.parse(expires) - Date.now() : 0;
    kept.add(`max-age=${left > 0 ? Math.floor(left / 1000) : 0}`);
  }
  for (const name of [...headers.keys()]) {
    if (name === 'expires' || OVERRIDES.test(name)) headers.delete(name);
  }
  headers.set('cache-control', ['private', ...kept].join(', '));
}
