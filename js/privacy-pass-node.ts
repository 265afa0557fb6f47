/**
 * The parts of Privacy Pass that need Node: adapters for `node:http` and Express.
 * @packageDocumentation
 */

export { nodeGuard, nodeHandler } from './privacy-pass/server/node.js';
