/** The prover's Worker. It is a file, because the wallet's policy lets no `blob:` script run. */

import { serveProver } from '../../../js/credentials/worker/serve.js';

serveProver();
