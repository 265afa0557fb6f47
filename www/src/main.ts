import { backend, lengths } from 'zkdilithium';
import { subjectName } from './benchmark/labels.js';
import { startBenchmarking } from './benchmark/section.js';
import { byId, messageOf, say } from './dom.js';
import { startTokens } from './tokens/section.js';
import { startTrying } from './try/section.js';
import { size } from './units.js';

byId('fact-public-key').textContent = size(lengths.publicKey);
byId('fact-signature').textContent = size(lengths.signature);
try {
  byId('fact-backend').textContent = subjectName(backend());
  startTrying();
  startBenchmarking();
  startTokens();
} catch (error) {
  say(byId('problem'), messageOf(error), 'bad');
  for (const button of document.querySelectorAll('button')) button.disabled = true;
}
