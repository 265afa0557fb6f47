import type { Lengths } from './types.js';

/** The length of each encoding, in bytes. */
export const lengths: Lengths = Object.freeze({
  seed: 32,
  publicKey: 3104,
  secretKey: 3936,
  signature: 2340,
});

export const MU_LENGTH = 72;
export const RND_LENGTH = 32;
export const MAX_CONTEXT_LENGTH = 255;
export const MAX_MESSAGE_LENGTH = 64 * 1024 * 1024;
