/** The headers that the wallet's files need, in the formats of the hosts that serve them. */

import type { Settings } from './settings.js';

const OWN_FILES_ONLY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  // The icons are inline, because a browser would fetch a tab's icon past the service worker.
  'img-src data:',
  "base-uri 'none'",
];

/**
 * They are the same for every file and for all settings, so a new partner needs no change to a server.
 * A browser obeys both this policy and the page's, which narrows `connect-src` to the listed hosts.
 */
const HEADERS = {
  'Content-Security-Policy': [...OWN_FILES_ONLY, 'connect-src *', "frame-ancestors 'none'"].join(
    '; ',
  ),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // Under `no-referrer` or `same-origin`, the form would go with `Origin: null`, and be refused.
  'Referrer-Policy': 'origin',
  'X-Content-Type-Options': 'nosniff',
  // A day is the longest that a browser goes without asking for a newer service worker.
  'Cache-Control': 'private, max-age=86400',
};

/** The policy in the page itself. It holds even on a host that sends no headers. */
export function writePagePolicy({ issuers, partners }: Settings): string {
  const sites = partners.flatMap(({ origins }) => origins);
  const hosts = new Set([...issuers.map(({ directory }) => directory.origin), ...sites]);
  // Chromium holds every redirect after the form to `form-action`, and a page may well redirect to
  // another host, as a download does. A list of the partners would then cost the member a visit.
  const forms = ['https:', ...sites.filter((origin) => origin.startsWith('http:'))];
  return [
    ...OWN_FILES_ONLY,
    `connect-src 'self' ${[...hosts].join(' ')}`,
    `form-action ${forms.join(' ')}`,
  ].join('; ');
}

const formatHeaders = (format: (name: string, value: string) => string): string =>
  Object.entries(HEADERS)
    .map(([name, value]) => `${format(name, value)}\n`)
    .join('');

/** The text of each file of headers, by its name. */
export const HEADER_FILES = {
  _headers: `/*\n${formatHeaders((name, value) => `  ${name}: ${value}`)}`,
  'nginx-headers.conf': formatHeaders((name, value) => `add_header ${name} "${value}";`),
};
