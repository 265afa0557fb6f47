/** `zkdilithium gate`: starts the reverse proxy, and stops it on a signal. */

import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { createVerifier } from '../../credentials/presentation.js';
import { addonProver } from '../../credentials/prover/addon.js';
import type { VerifyPresentation } from '../../credentials/types.js';
import { UnlinkableOrigin } from '../../privacy-pass/unlinkable/server/origin.js';
import { tell } from '../commands.js';
import { describePath, withLabel } from '../labels.js';
import { loadSettings } from '../settings-file.js';
import { Journal } from './journal.js';
import { Listener } from './listener.js';
import { createMonitor } from './monitor.js';
import { loadRefusalPage } from './page.js';
import { readSettings, type Settings } from './settings.js';
import { createSite } from './site.js';
import { openStore } from './store.js';

/** How many milliseconds the answers under way get at a shutdown. Docker kills after ten seconds. */
const GRACE = 8000;

/** The addon checks proofs off the event loop. Where the package has none, the origin uses wasm. */
function loadVerifier(): VerifyPresentation | undefined {
  try {
    return createVerifier(addonProver(createRequire(import.meta.url)));
  } catch {
    return undefined;
  }
}

/** The library's messages speak of its options and calls. This puts them in the terms of the file. */
function rewordError(error: Error): never {
  const message = error.message
    .replace(/\boptions\./g, '')
    .replace(/redisStore\(client, \{ (\w+): (.*?) \}\)/, (_, field, value) =>
      `"${field}": ${value} in store`.replaceAll("'", '"'),
    );
  throw new Error(message, { cause: error });
}

/** Resolves, once the gate serves, to the function that stops it. */
async function start(settings: Settings): Promise<() => Promise<void>> {
  const { name, issuerName, issuerUrl, pin, refresh, limit, window } = settings;
  const { policy, wallets, passLifetime, refusalPage: page, timeout } = settings;
  const refusalPage =
    page === undefined ? page : await withLabel('refusalPage', () => loadRefusalPage(page));
  const records = await openStore(settings.store);
  const terms = { name, issuerName, issuerUrl, pin, refresh, limit, window };
  const origin = new UnlinkableOrigin({ ...terms, store: records.store, verify: loadVerifier() });
  const journal = new Journal();
  const route = { ...policy, wallets, passLifetime, refusalPage };
  const site = new Listener(createSite(settings, origin, route, journal), timeout);
  const monitor = new Listener(createMonitor(origin, journal), timeout);

  await origin.ready().catch((cause) => {
    const field = String(cause.code).startsWith('REVOCATIONS_') ? 'issuerUrl' : 'store';
    throw new Error(`${field}: ${cause.message}`, { cause });
  });
  // Only the issuer's keys can show that the policy names an attribute which credentials lack.
  await origin.challenge(policy);
  const url = await withLabel('listen', () => site.open(settings.listen));
  const { monitor: address } = settings;
  if (address) {
    const monitorUrl = await withLabel('monitor', () => monitor.open(address));
    tell(`Health and counters are at ${monitorUrl}/health and /metrics.`);
  }
  tell(`The gate of ${name} listens on ${url}, in front of ${settings.upstream.origin}.`);
  return async () => {
    await Promise.all([monitor.close(0), site.close(GRACE)]);
    origin.close();
    await records.close();
  };
}

/** A second signal finds no handler, and so ends the process at once. */
function awaitSignal(): Promise<void> {
  return new Promise((resolve) => {
    function take(): void {
      process.off('SIGINT', take).off('SIGTERM', take);
      resolve();
    }
    process.on('SIGINT', take).on('SIGTERM', take);
  });
}

/** Resolves when the gate has stopped. */
export async function runGate(config: string): Promise<void> {
  // A log's reader that goes away must not take the site with it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const settings = await loadSettings(config, (given) => readSettings(given, dirname(config)));
  const stop = await withLabel(describePath(config), () => start(settings).catch(rewordError));
  await awaitSignal();
  await stop();
  tell('The gate has stopped.');
}
