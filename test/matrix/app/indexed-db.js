import { main } from './by-path.js';
import { hex, MESSAGE, SEED } from './gold.js';
import { post } from './post.js';

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

post(async () => {
  const opening = indexedDB.open('test');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  const db = await resultOf(opening);
  const keys = () => db.transaction('keys', 'readwrite').objectStore('keys');

  const key = main.SigningKey.fromSeed(SEED);
  let refusal = 'none';
  try {
    keys().put(key, 'mine');
  } catch (error) {
    refusal = error.name;
  }
  keys().put(key.toJwk(), 'mine');
  const stored = main.SigningKey.fromJwk(await resultOf(keys().get('mine')));
  return { refusal, signature: hex(stored.sign(MESSAGE)) };
});
