import * as entries from './by-path.js';
import { post } from './post.js';
import { probeRealm } from './probe-realm.js';

post(() => {
  const frame = document.body.appendChild(document.createElement('iframe'));
  return probeRealm(entries, frame.contentWindow);
});
