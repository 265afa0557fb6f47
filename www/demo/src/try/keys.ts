/** The two key fields. Whatever replaces both at once can be undone. */

import { getPublicKey, type KeyPair } from 'zkdilithium';
import { type Content, Field, type FieldOptions } from './field.js';
import { identify } from './reading.js';
import type { MadeKeys } from './statuses.js';

interface Earlier {
  publicKey: Content;
  secretKey: Content;
  made: MadeKeys | undefined;
}

export class Keys {
  readonly publicKey: Field;
  readonly secretKey: Field;
  /** The last pair that was made here. */
  made: MadeKeys | undefined;
  readonly #earlier: Earlier[] = [];

  /** @param onAdopt - Called when the visitor has given a secret key. */
  constructor(options: Omit<FieldOptions, 'onGiven'>, onAdopt: () => void) {
    this.publicKey = new Field('publicKey', options);
    this.secretKey = new Field('secretKey', {
      ...options,
      // A secret key brings its public key.
      onGiven: (replaced) => {
        this.#remember(replaced);
        this.publicKey.show(getPublicKey(this.secretKey.bytes), ', taken from the secret key');
        onAdopt();
      },
    });
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  /** Whether there is a secret key, and the public key beside it is not its own. */
  get isMismatched(): boolean {
    const { bytes } = this.secretKey.reading;
    return bytes !== undefined && identify(getPublicKey(bytes)) !== this.publicKey.reading.id;
  }

  show(pair: KeyPair, how: string, ms: number): void {
    if (identify(pair.secretKey) !== this.secretKey.reading.id || this.isMismatched) {
      this.#remember(this.secretKey.content);
    }
    this.publicKey.show(pair.publicKey);
    this.secretKey.show(pair.secretKey);
    const [publicKey, secretKey] = [this.publicKey.reading.id, this.secretKey.reading.id];
    this.made = { publicKey, secretKey, how, ms };
  }

  undo(): void {
    const earlier = this.#earlier.pop();
    if (!earlier) return;
    this.publicKey.restore(earlier.publicKey);
    this.secretKey.restore(earlier.secretKey);
    this.made = earlier.made;
  }

  #remember(secretKey: Content): void {
    const publicKey = this.publicKey.content;
    if (publicKey.text === '' && secretKey.text === '') return;
    this.#earlier.push({ publicKey, secretKey, made: this.made });
  }
}
