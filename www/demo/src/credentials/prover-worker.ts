/** The prover's Worker. It has a script of its own, as the page's policy allows no `blob:` Worker. */

import { serveProver } from 'zkdilithium/credentials/worker';

serveProver();
