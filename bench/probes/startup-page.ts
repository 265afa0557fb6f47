import { post } from './post.js';
import { timeStartup } from './startup.js';

// The download is left out of the time: it depends on the network, and the size stands for it.
const source = await (await fetch('zkdilithium.js')).blob();
await post((index: number) => timeStartup(URL.createObjectURL(source), index));
