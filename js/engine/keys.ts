/** Keys as the operations take them. Arguments arrive checked. */

import { ZkDilithiumError } from '../shared/errors.js';
import type { KeyPair, OwnedBytes } from '../shared/types.js';
import { Op } from '../wasm/abi.js';
import type { Engine } from './engine.js';
import type { Workspace } from './workspace.js';

/** A key, and the engine that it runs on. Each operation loads it anew. */
export interface PublicKey {
  readonly engine: Engine;
  /** For this folder only. */
  load(workspace: Workspace): void;
}

/** A key that loads its secret part too. */
export interface SecretKey extends PublicKey {
  readonly isSecret: true;
}

/** A secret key that has been checked and expanded. */
export interface ExpandedSecretKey extends SecretKey {
  readonly publicKey: PublicKey;
  /** Throws `KEY_DESTROYED` after `destroy`. */
  mustBeAlive(): void;
  destroy(): void;
}

/**
 * Runs `task` with `key` in the workspace.
 * @package
 */
export function withKey<T>(key: PublicKey, task: (workspace: Workspace) => T): T {
  return key.engine.use((w) => {
    key.load(w);
    return task(w);
  });
}

function createLoader(op: number, bytes: Uint8Array, name?: string): PublicKey['load'] {
  return (w) => {
    w.put(bytes);
    w.run(op, 0, name);
  };
}

// The next three keys only refer to their bytes, which each use reads and checks again.

export function seededKey(engine: Engine, seed: Uint8Array): SecretKey {
  return { engine, isSecret: true, load: createLoader(Op.Generate, seed) };
}

/** @param name - What an error calls the bytes. */
export function encodedSecretKey(engine: Engine, bytes: Uint8Array, name = 'secretKey'): SecretKey {
  return { engine, isSecret: true, load: createLoader(Op.ImportSecret, bytes, name) };
}

/** @param name - What an error calls the bytes. */
export function encodedPublicKey(engine: Engine, bytes: Uint8Array, name = 'publicKey'): PublicKey {
  return { engine, load: createLoader(Op.ImportPublic, bytes, name) };
}

function keepPublic(engine: Engine, expanded: Uint8Array): PublicKey {
  return { engine, load: (w) => w.publicPart.set(expanded) };
}

/** A key that owns its expanded bytes, so that loading it is one copy. */
export function expandPublic(key: PublicKey): PublicKey {
  return keepPublic(
    key.engine,
    withKey(key, (w) => w.publicPart.slice()),
  );
}

/** {@link expandPublic}, for a secret key. */
export function expandSecret(key: SecretKey): ExpandedSecretKey {
  const [expanded, secret] = withKey(key, (w) => [w.publicPart.slice(), w.secretPart.slice()]);
  return keepSecret(keepPublic(key.engine, expanded), secret);
}

function keepSecret(publicKey: PublicKey, secret: Uint8Array): ExpandedSecretKey {
  const { engine } = publicKey;
  let isAlive = true;
  function mustBeAlive(): void {
    if (!isAlive) throw new ZkDilithiumError('KEY_DESTROYED', 'this SigningKey has been destroyed');
  }
  return {
    engine,
    isSecret: true,
    publicKey,
    mustBeAlive,
    load(w) {
      mustBeAlive();
      publicKey.load(w);
      w.secretPart.set(secret);
    },
    destroy() {
      // In this order, a `destroy` that is cut short cannot leave a wiped key that still signs.
      isAlive = false;
      secret.fill(0);
      engine.discardUnfinished();
    },
  };
}

export function exportPublic(key: PublicKey): OwnedBytes {
  return withKey(key, (w) => w.take(Op.ExportPublic));
}

export function exportSecret(key: SecretKey): OwnedBytes {
  return withKey(key, (w) => w.take(Op.ExportSecret));
}

export function exportPair(key: SecretKey): KeyPair {
  return withKey(key, (w) => ({
    publicKey: w.take(Op.ExportPublic),
    secretKey: w.take(Op.ExportSecret),
  }));
}
