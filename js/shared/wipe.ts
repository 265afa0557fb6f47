/** Runs `task` with a secret that the package made for it, and then clears that secret. */
export function wipeAfter<Secret extends Uint8Array | Uint32Array, T>(
  secret: Secret,
  task: (secret: Secret) => T,
): T {
  try {
    return task(secret);
  } finally {
    secret.fill(0);
  }
}
