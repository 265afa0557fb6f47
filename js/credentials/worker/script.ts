/** The built-in Worker. The build turns this file into a string: see `scripts/lib/worker-script.ts`. */

import { serveProver } from './serve.js';

serveProver();
