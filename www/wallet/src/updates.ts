/** Installing the service worker, and getting a newer wallet when the member asks for one. */

const SCRIPT = './service-worker.js';

/**
 * From now on the browser opens the wallet without asking its host. With `updateViaCache`, it looks
 * for a newer one only when its copy of the script is a day old.
 */
export async function install(): Promise<ServiceWorkerRegistration> {
  const known = await navigator.serviceWorker.getRegistration();
  if (known?.active && known.scope === new URL('./', location.href).href) return known;
  return navigator.serviceWorker.register(SCRIPT, { updateViaCache: 'all' });
}

function waitUntilSettled(worker: ServiceWorker): Promise<boolean> {
  return new Promise((resolve) => {
    worker.addEventListener('statechange', () => {
      if (worker.state === 'activated' || worker.state === 'redundant') {
        resolve(worker.state === 'activated');
      }
    });
  });
}

/**
 * Asks the host for its present files, and resolves to whether a reload would bring a newer page.
 * The host sees when this happens, so no partner's link may cause it without a click.
 */
export async function update(): Promise<boolean> {
  // A page that no service worker has served is as new as a reload would make it.
  if (!navigator.serviceWorker?.controller) return false;
  const served = navigator.serviceWorker.controller;
  const registration = await install();
  // This replaces the day-old copy, which `update` would otherwise be content with.
  await (await fetch(SCRIPT, { cache: 'reload' })).arrayBuffer();
  await registration.update();
  const next = registration.installing ?? registration.waiting;
  return next ? waitUntilSettled(next) : registration.active !== served;
}
