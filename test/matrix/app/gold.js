/** The inputs of the gold case, made without `TextEncoder`, which jsdom lacks. */

export const SEED = new Uint8Array(32);
export const MESSAGE = Uint8Array.from('test', (character) => character.charCodeAt(0));

export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
