import * as entries from './by-name.js';
import { probeAll } from './probe-all.js';

globalThis.probe = async () => JSON.stringify(await probeAll(entries));
