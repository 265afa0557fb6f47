/** "Try it": a key, a signature and a verdict. */

import { getPublicKey, lengths } from 'zkdilithium';
import { readBytes } from '../../../js/cli/reader.js';
import { Background } from '../background.js';
import { byId, messageOf, say } from '../dom.js';
import type { Format } from '../encoding.js';
import { duration } from '../units.js';
import { Field } from './field.js';
import { messageBox } from './message.js';
import { drawMosaic } from './mosaic.js';

type Step = 'keygen' | 'sign' | 'verify';

const statusOf = (step: Step): HTMLElement => byId(`${step}-status`);

export function startTrying(): void {
  const background = new Background();
  const formats = byId<HTMLFormElement>('formats');
  const seed = byId<HTMLInputElement>('seed');
  const mosaic = byId<HTMLCanvasElement>('mosaic');
  const flipButton = byId('flip');
  const format = (): Format => new FormData(formats).get('format') as Format;

  /** The bit that has been flipped, until it is put back or the signature is replaced. */
  let flipped: number | undefined;
  /** Counts changes to the inputs, so that no verdict is shown for inputs that are gone. */
  let edition = 0;

  function forgetVerdict(): void {
    edition++;
    say(statusOf('verify'), 'Not verified yet.');
  }

  function signatureChanged(bytes: Uint8Array | undefined, bit?: number): void {
    flipped = bit;
    flipButton.textContent = bit === undefined ? 'Flip a bit' : 'Flip it back';
    drawMosaic(mosaic, bytes, bit === undefined ? undefined : bit >> 3);
    forgetVerdict();
  }

  function secretKeyChanged(bytes: Uint8Array | undefined): void {
    say(statusOf('keygen'), '');
    if (!bytes) return;
    try {
      publicKey.show(getPublicKey(bytes), ', taken from the secret key');
      forgetVerdict();
    } catch (error) {
      secretKey.refuse(error);
    }
  }

  const message = messageBox(forgetVerdict);
  const publicKey = new Field('publicKey', { format, onEdit: forgetVerdict });
  const secretKey = new Field('secretKey', { format, onEdit: secretKeyChanged });
  const signature = new Field('signature', {
    format,
    onEdit(bytes) {
      say(statusOf('sign'), '');
      signatureChanged(bytes);
    },
  });

  async function makeKey(): Promise<void> {
    const given = seed.value.trim() === '' ? undefined : readBytes(seed.value, 'seed');
    const { value, ms } = await background.run('keygen', given?.bytes);
    publicKey.show(value.publicKey);
    secretKey.show(value.secretKey);
    forgetVerdict();
    const origin = given ? `from the ${given.format} seed` : 'at random';
    say(statusOf('keygen'), `Made ${origin} in ${duration(ms)}`);
  }

  async function sign(): Promise<void> {
    const { value, ms } = await background.run('sign', message(), secretKey.bytes);
    signature.show(value);
    signatureChanged(value);
    say(statusOf('sign'), `Signed in ${duration(ms)}`);
  }

  async function verify(): Promise<void> {
    const asked = edition;
    const { value, ms } = await background.run(
      'verify',
      signature.bytes,
      message(),
      publicKey.bytes,
    );
    if (asked !== edition) return;
    const cause =
      flipped === undefined ? '' : ` with bit ${flipped & 7} of byte ${flipped >> 3} flipped`;
    const verdict = value ? 'Valid' : `Not valid${cause}`;
    say(statusOf('verify'), `${verdict}. Checked in ${duration(ms)}`, value ? 'good' : 'bad');
  }

  async function flip(): Promise<void> {
    const bit = flipped ?? Math.floor(Math.random() * 8 * lengths.signature);
    const bytes = signature.bytes.map((byte, at) =>
      at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte,
    );
    signature.show(bytes);
    signatureChanged(bytes, flipped === undefined ? bit : undefined);
    await verify();
  }

  // Actions wait their turn, so that each sees what the one before it made.
  let queue = Promise.resolve();
  function act(step: Step, action: () => Promise<void>): void {
    queue = queue
      .then(() => say(statusOf(step), 'Working…'))
      .then(action)
      .catch((error: unknown) => say(statusOf(step), messageOf(error), 'bad'));
  }

  byId('keygen-form').addEventListener('submit', (event) => {
    event.preventDefault();
    act('keygen', makeKey);
  });
  byId('sign').addEventListener('click', () => act('sign', sign));
  byId('verify').addEventListener('click', () => act('verify', verify));
  flipButton.addEventListener('click', () => act('verify', flip));
  formats.addEventListener('change', () => {
    for (const field of [publicKey, secretKey, signature]) field.reformat();
  });

  drawMosaic(mosaic);
  act('keygen', makeKey);
  act('sign', sign);
  act('verify', verify);
}
