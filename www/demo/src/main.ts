/**
 * Starts the page's sections. No event handler writes a status: each section has one `render`
 * function, which works every status out from the inputs on screen. The page stores nothing, so
 * its links open in new tabs.
 */

import { backend } from 'zkdilithium';
import { subjectName } from './benchmark/labels.js';
import { startBenchmarking } from './benchmark/section.js';
import { startCredentials } from './credentials/section.js';
import { byId, failure, say } from './dom.js';
import { startTokens } from './tokens/section.js';
import { startTrying } from './try/section.js';

try {
  byId('backend').textContent = ` It runs on WebAssembly (${subjectName(backend())}).`;
  startTrying();
  startCredentials();
  startTokens();
  startBenchmarking();
} catch (error) {
  say(byId('problem'), failure(error));
  for (const button of document.querySelectorAll('button')) button.disabled = true;
}
