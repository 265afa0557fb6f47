/**
 * The parts of Privacy Pass that need Node: adapters for `node:http` and Express, and a wallet in a
 * file.
 * @packageDocumentation
 */

export { nodeGuard, nodeHandler } from './privacy-pass/common/server/node/adapters.js';
export { fileWallet } from './privacy-pass/unlinkable/wallets/file.js';
