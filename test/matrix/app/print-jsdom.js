// Runs a bundle inside a jsdom window, as Jest does, and passes the window's arrays to the package
// outside it, as Vitest does. The arguments are the path of jsdom and that of the bundle.

import { readFileSync } from 'node:fs';
import * as entries from './by-name.js';
import { probeRealm } from './probe-realm.js';

const [jsdom, bundle] = process.argv.slice(2);
const { JSDOM } = await import(jsdom);
const { window } = new JSDOM('', { runScripts: 'outside-only' });
window.eval(readFileSync(bundle, 'utf8'));
console.log(JSON.stringify({ inside: window.report, outside: probeRealm(entries, window) }));
