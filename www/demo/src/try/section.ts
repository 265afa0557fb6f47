/** "Sign and verify": a key, a signature and a verdict. Every change ends in `render`. */

import { getPublicKey, keygen, lengths } from 'zkdilithium';
import { Background } from '../background.js';
import { askBeforeLeaving, byId, onPress, type Status } from '../dom.js';
import { type Format, flipBit } from '../encoding.js';
import { type Inputs, type Job, Step } from '../step.js';
import { duration } from '../units.js';
import { Field } from './field.js';
import { Keys } from './keys.js';
import { MessageBox } from './message.js';
import { drawMosaic } from './mosaic.js';
import { identify, type Reading, read, requireBytes } from './reading.js';
import {
  isAsSigned,
  isSecretKeyInUse,
  keyStatus,
  type MadeSignature,
  type Screen,
  signStatus,
  whyNotValid,
} from './statuses.js';

export function startTrying(): void {
  const background = new Background();
  const formats = byId<HTMLFormElement>('formats');
  const seedBox = byId<HTMLInputElement>('seed');
  const flipButton = byId<HTMLButtonElement>('flip');
  const undoButton = byId('undo-keys');
  const format = (): Format => new FormData(formats).get('format') as Format;

  const message = new MessageBox(render);
  const keys = new Keys({ format, onChange: render }, dropUnusedSeed);
  const { publicKey, secretKey } = keys;
  const signature = new Field('signature', { format, onChange: render });

  let madeSignature: MadeSignature | undefined;
  let flipped: { bit: number; signature: string } | undefined;
  let drawn: string | undefined;

  const step = (name: string, inputs: () => Inputs, otherwise: () => Status): Step =>
    new Step({
      status: byId(`${name}-status`),
      ...(name !== 'keygen' && { meter: byId<HTMLProgressElement>(`${name}-progress`) }),
      inputs,
      otherwise,
      onChange: render,
    });
  const making = step(
    'keygen',
    () => ({
      seed: seed()?.id,
      'secret key': secretKey.reading.id,
      'public key': publicKey.reading.id,
    }),
    () => keyStatus(screen(), keys.made),
  );
  const signing = step(
    'sign',
    () => ({
      message: message.id,
      'secret key': secretKey.reading.id,
      signature: signature.reading.id,
      seed: unusedSeed()?.id,
    }),
    () => signStatus(screen(), madeSignature),
  );
  const verifying = step(
    'verify',
    () => ({
      message: message.id,
      'public key': publicKey.reading.id,
      signature: signature.reading.id,
    }),
    () => ({ text: 'Not verified yet.' }),
  );

  function seed(): Reading | undefined {
    return seedBox.value.trim() === '' ? undefined : read('seed', seedBox.value);
  }

  function unusedSeed(): Reading | undefined {
    const typed = seed();
    const isUsed = typed?.bytes && identify(keygen(typed.bytes).secretKey) === secretKey.reading.id;
    return isUsed ? undefined : typed;
  }

  function screen(): Screen {
    const unused = unusedSeed();
    return {
      unusedSeed: unused && { fault: unused.bytes ? undefined : unused.id },
      publicKey: publicKey.reading.id,
      secretKey: secretKey.reading.bytes && secretKey.reading.id,
      message: message.id,
      messageFault: message.fault,
      signature: signature.reading.bytes && signature.reading.id,
      flippedBit: flipped?.signature === signature.reading.id ? flipped.bit : undefined,
    };
  }

  /** Keys that the visitor gives, or brings back, take the place of a seed. */
  function dropUnusedSeed(): void {
    if (unusedSeed()) seedBox.value = '';
  }

  function render(): void {
    for (const each of [making, signing, verifying]) each.render();
    const isWarned = keys.isMismatched && isSecretKeyInUse(screen(), keys.made, madeSignature);
    publicKey.render(making.isRunning, isWarned ? 'It does not match the secret key.' : undefined);
    undoButton.hidden = !keys.canUndo;
    secretKey.render(making.isRunning);
    signature.render(signing.isRunning);
    message.render();

    const { unusedSeed: unused, flippedBit } = screen();
    seedBox.ariaInvalid = String(unused?.fault !== undefined);
    // One button starts and cancels, so that the keyboard's focus stays where it is.
    byId('sign').textContent = signing.hasProgress ? 'Cancel signing' : 'Sign';
    byId('verify').textContent = verifying.hasProgress ? 'Cancel verifying' : 'Verify';
    flipButton.textContent = flippedBit === undefined ? 'Flip a bit' : 'Flip it back';
    flipButton.disabled = signing.isRunning || !signature.reading.bytes;
    if (drawn === signature.reading.id) return;
    drawn = signature.reading.id;
    const marked = flippedBit === undefined ? undefined : flippedBit >> 3;
    drawMosaic(byId<HTMLCanvasElement>('mosaic'), signature.reading.bytes, marked);
  }

  async function makeKey(job: Job): Promise<undefined> {
    const given = seed();
    if (given && !given.bytes) return;
    const { value, ms } = await background.run('keygen', job, given?.bytes);
    keys.show(value, given ? `from the ${given.format} seed` : 'at random', ms);
  }

  async function sign(job: Job, isAskedFor = true): Promise<undefined> {
    const unused = unusedSeed();
    // A seed that can be read has been made into keys by now, so this one stops the signing.
    if (unused) requireBytes(unused);
    const key = secretKey.bytes;
    const { value, ms } = await message.use((blob) => background.run('sign', job, blob, key));
    signature.show(value);
    madeSignature = {
      publicKey: identify(getPublicKey(key)),
      secretKey: identify(key),
      message: message.id,
      signature: identify(value),
      ms,
      isAskedFor,
    };
  }

  async function verify(job: Job): Promise<Status> {
    const [signed, key] = [signature.bytes, publicKey.bytes];
    const { value, ms } = await message.use((blob) =>
      background.run('verify', job, signed, blob, key),
    );
    // Firefox reads an edited file without a word, so this is the only sign of the edit.
    if (!value && message.id instanceof File && isAsSigned(screen(), madeSignature)) {
      throw message.spoil();
    }
    // A signature holds for one message, so this is the one that was signed, however it was chosen.
    const made = madeSignature;
    if (value && made?.signature === identify(signed) && made.publicKey === identify(key)) {
      made.message = message.id;
    }
    const verdict = value ? 'Valid' : `Not valid${whyNotValid(screen(), madeSignature)}`;
    return { text: `${verdict}. Checked in ${duration(ms)}`, tone: value ? 'good' : 'bad' };
  }

  // A step stops the later ones, whose inputs it replaces, and waits for the earlier ones.
  function startMaking(): void {
    signing.cancel('Stopped, to make a new key.');
    verifying.drop();
    making.run('Making a key…', makeKey);
  }

  function startSigning(): void {
    if (unusedSeed()?.bytes) startMaking();
    verifying.drop();
    signing.run('Signing…', sign, making);
  }

  function startVerifying(): void {
    verifying.run('Verifying…', verify, signing.isRunning ? signing : making);
  }

  function flip(): void {
    const back = screen().flippedBit;
    const bit = back ?? Math.floor(Math.random() * 8 * lengths.signature);
    signature.show(flipBit(signature.bytes, bit));
    flipped = back === undefined ? { bit, signature: signature.reading.id } : undefined;
    startVerifying();
  }

  function bindStartOrCancel(id: string, action: Step, start: () => void): void {
    onPress(byId(id), () => {
      if (action.hasProgress) action.cancel('Cancelled. The signature is as it was.');
      else start();
      render();
    });
  }

  byId('keygen-form').addEventListener('submit', (event) => {
    event.preventDefault();
    startMaking();
  });
  // Enter in the empty box is more likely a slip than a wish for other keys.
  seedBox.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || seed()) return;
    event.preventDefault();
    if (making.isRunning) return;
    const text = 'The keys are kept. Type a seed, or press Make key for random ones.';
    making.run(text, async () => ({ text }));
  });
  onPress(undoButton, () => {
    keys.undo();
    dropUnusedSeed();
    if (!keys.canUndo) byId('make-key').focus();
    render();
  });
  askBeforeLeaving(() => keys.canUndo);
  bindStartOrCancel('sign', signing, startSigning);
  bindStartOrCancel('verify', verifying, startVerifying);
  onPress(flipButton, flip);
  seedBox.addEventListener('input', render);
  formats.addEventListener('change', () => {
    for (const field of [publicKey, secretKey, signature]) field.reformat();
    render();
  });

  startMaking();
  signing.run('Signing…', (job) => sign(job, false), making);
  startVerifying();
}
