/** A page that visits protected routes on other origins. */

import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { indexedDbWallet } from 'zkdilithium/privacy-pass/unlinkable';
import { post } from './post.js';
import { openSession } from './session.js';

const outcomeOf = (pending) =>
  pending.then(
    async (response) => `${response.status} ${(await response.text()).trim()}`,
    (error) => error.code ?? `${error}`,
  );

/** What only a browser does to linkable tokens: hiding headers, and caching the directory. */
async function probeLinkable(url) {
  const reasons = [];
  const get = (path, headers) =>
    fetchWithToken(url + path, undefined, {
      issuers: [{ name: 'issuer.example', url: `${url}/pp`, headers }],
      onUnanswered: (reason, message) => reasons.push(reason, message),
    });
  const first = await outcomeOf(get('/route'));
  await fetch(`${url}/rotate`, { method: 'POST' });
  return {
    first,
    rotated: await outcomeOf(get('/route')),
    hidden: [await outcomeOf(get('/hidden')), ...reasons],
    retryAfter: await get('/route', { 'x-later': '1' }).catch(({ cause }) =>
      cause.headers.get('retry-after'),
    ),
  };
}

globalThis.persistRequests = 0;
// A browser may leave this question open for ever. The matrix's WebKit has no `navigator.storage`.
const persist = () => new Promise(() => globalThis.persistRequests++);
Object.defineProperty(navigator, 'storage', { value: { persist } });

const session = openSession(new URLSearchParams(location.search).get('account') ?? 'alice');
globalThis.session = session;
globalThis.visit = (path) => outcomeOf(session.visit(path));
globalThis.forgetCounters = () =>
  indexedDbWallet('wallet-alice').update((text) =>
    JSON.stringify({ ...JSON.parse(text), usage: [] }),
  );
// biome-ignore lint/suspicious/noDocumentCookie: it stands for a sign-in; all ports of a host get it
document.cookie = 'session=alice';

const linkable = new URLSearchParams(location.search).get('linkable');
if (linkable) {
  post(async () => ({
    unlinkable: [
      await globalThis.visit('/'),
      await session.signIn().then(() => globalThis.visit('/')),
      await globalThis.visit('/'),
      await session.signOut().then(() => globalThis.visit('/')),
    ],
    persistRequests: globalThis.persistRequests,
    linkable: await probeLinkable(linkable),
  }));
}
