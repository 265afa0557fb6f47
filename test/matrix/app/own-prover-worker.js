import { serveProver } from './node_modules/zkdilithium/dist/esm/credentials-worker.js';

serveProver();
