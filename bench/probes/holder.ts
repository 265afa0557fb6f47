/** All that a page could use of credentials, for its size. */

export * from 'zkdilithium/credentials';
export { createProverWorker } from 'zkdilithium/credentials/worker';
