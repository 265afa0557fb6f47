export { freePort, start, startRedis } from '../../scripts/lib/processes.js';
