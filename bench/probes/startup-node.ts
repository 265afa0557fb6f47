import { timeStartup } from './startup.js';

console.log(JSON.stringify(await timeStartup('zkdilithium', Number(process.argv.at(-1)))));
