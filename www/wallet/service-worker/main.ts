/** Serves the wallet from the browser's own copy, so that its host does not see each visit. */

declare const self: ServiceWorkerGlobalScope;
/** `zkdilithium wallet` defines this. The version is a hash of the files and the settings. */
declare const RELEASE: { version: string; files: string[] };

const PAGE = self.registration.scope;
const PREFIX = `${PAGE} `;
const CACHE = PREFIX + RELEASE.version;

/** It takes the provers too: to fetch one when it is first needed would show the time of a visit. */
async function keepFiles(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll([PAGE, ...RELEASE.files].map((url) => new Request(url, { cache: 'reload' })));
  // In the middle of an upload the host may still have the page before, which would then stay.
  const page = await (await cache.match(PAGE))?.text();
  if (!page?.includes(RELEASE.version)) throw new Error('index.html is of another release');
  await self.skipWaiting();
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  // Whatever path or query a link adds, it stays in the browser.
  const wanted = request.mode === 'navigate' ? PAGE : request.url;
  const { origin, pathname } = new URL(request.url);
  if (wanted === PAGE && origin + pathname !== PAGE) return Response.redirect(PAGE);
  return (await caches.match(wanted, { cacheName: CACHE, ignoreVary: true })) ?? fetch(wanted);
}

self.addEventListener('install', (event) => event.waitUntil(keepFiles()));
self.addEventListener('activate', (event) => event.waitUntil(takeOver()));
self.addEventListener('fetch', (event) => {
  const { mode, url } = event.request;
  const isOurs = mode === 'navigate' || RELEASE.files.some((file) => url === PAGE + file);
  if (isOurs) event.respondWith(answer(event.request));
});

export {};
