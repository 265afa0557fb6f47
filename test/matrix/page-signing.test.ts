/** The page's keygen, sign and verify, in Chromium. Every status must be about what is on screen. */

import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keygen, SigningKey, sign } from 'zkdilithium';
import { gold, toHex } from '../support/vectors.js';
import {
  button,
  declineReload,
  downloaded,
  drivePage,
  field,
  page,
  shows,
  TIME,
  textOf,
} from './support/page.js';

const { folder } = await drivePage();

const file = (name, content) => ({ name, buffer: Buffer.from(content) });

/** @param chosen - A path, or a name and a buffer. */
async function choose(name, chosen) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(name).click()]);
  await chooser.setFiles(
    typeof chosen === 'string' ? chosen : { mimeType: 'text/plain', ...chosen },
  );
}

async function makeGoldKey() {
  await field('Seed').fill(toHex(gold.seed));
  await button('Make key').click();
  await shows('#keygen-status', 'from the hex seed');
}

async function signed() {
  await button('Sign').click();
  await shows('#sign-status', /^Signed in/);
  return field('Signature').inputValue();
}

async function verdict(text) {
  await button('Verify').click();
  await shows('#verify-status', text);
}

/** How many red or amber texts there are within the elements of `selector`. */
const countAlarms = (selector) =>
  page
    .locator(`:is(${selector}, :is(${selector}) *):is([data-tone=warning], [data-tone=bad])`)
    .count();

const readKeys = () =>
  Promise.all(['Public key', 'Secret key'].map((name) => field(name).inputValue()));

/** A file that no machine signs while a test looks on. It is sparse, so it takes no room. */
function endlessFile() {
  const path = join(folder, 'endless.bin');
  writeFileSync(path, '');
  truncateSync(path, 2 ** 32);
  return path;
}

test('it makes the gold signature, which fails with a flipped bit', async () => {
  await makeGoldKey();
  await field('Message').fill('test');
  expect(await signed()).toBe(toHex(gold.signature));
  expect(await field('Public key').inputValue()).toBe(toHex(gold.publicKey));
  await verdict(/^Valid/);
  for (const step of ['keygen', 'sign', 'verify']) await shows(`#${step}-status`, TIME);

  await button('Flip a bit').dblclick();
  await shows('#verify-status', /^Not valid with bit/);
  await shows('#sign-status', 'One bit of the signature is flipped');
  const flipped = await field('Signature').inputValue();
  const difference = BigInt(`0x${flipped}`) ^ BigInt(`0x${toHex(gold.signature)}`);
  expect(difference.toString(2)).toMatch(/^10*$/);
  await button('Flip it back').click();
  await shows('#verify-status', /^Valid/);
  await shows('#sign-status', /^Signed in/);
});

test('"Signed in" stands only beside what was signed', async () => {
  const text = await field('Message').inputValue();
  await field('Message').fill('Another');
  await shows('#sign-status', 'The message has changed');
  await shows('#verify-status', 'Not verified yet');
  await verdict(/^Not valid: another message was signed/);
  await field('Message').fill(text);
  await shows('#sign-status', /^Signed in/);

  await choose('Choose a file', file('letter.txt', 'Dear reader'));
  await shows('#sign-status', 'The message has changed');
  await signed();
  // The page cannot know that it is the same message, or that it is not, until it has verified.
  await choose('Choose a file', file('letter.txt', 'Dear reader'));
  await shows('#sign-status', 'Verify will tell');
  await verdict(/^Valid/);
  await shows('#sign-status', /^Signed in/);
  await choose('Choose a file', file('letter.txt', 'Dear writer'));
  await verdict(/^Not valid: another message was signed/);
  expect(await textOf('#sign-status')).not.toContain('Signed in');
  await field('Secret key').clear();
  expect(await countAlarms('#secretKey, #sign-status')).toBe(0);
  await button('Make key').click();
  await shows('#sign-status', 'The key has changed');
  await field('Signature').fill(toHex(gold.signature));
  await shows('#sign-status', 'one that you gave');
});

test('a typed seed is used by Sign, a wrong one stops it, and no key is lost', async () => {
  const opening = await readKeys();
  await field('Seed').press('Enter');
  await shows('#keygen-status', 'The keys are kept');
  expect(await readKeys()).toEqual(opening);

  await field('Message').fill('test');
  await field('Seed').fill(toHex(gold.seed).slice(2));
  await shows('#keygen-status', 'this is 31 bytes');
  await button('Sign').click();
  await shows('#sign-status', 'this is 31 bytes');

  await field('Seed').fill(toHex(gold.seed));
  await shows('#keygen-status', 'will use this seed');
  expect(await textOf('#sign-status')).not.toContain('31 bytes');
  expect(await signed()).toBe(toHex(gold.signature));
  await shows('#keygen-status', 'from the hex seed');

  const other = keygen();
  await field('Secret key').fill(toHex(other.secretKey));
  expect(await field('Seed').inputValue()).toBe('');
  expect(await signed()).toBe(toHex(sign(Buffer.from('test'), other.secretKey)));

  await declineReload();
  await button('Make key').click();
  await shows('#keygen-status', 'at random');
  const pairs = [other, gold].map((each) => [toHex(each.publicKey), toHex(each.secretKey)]);
  for (const pair of pairs) {
    await button('Bring back the last keys').dblclick();
    expect(await readKeys()).toEqual(pair);
  }
  await button('Bring back the last keys').press('Enter');
  expect(await readKeys()).toEqual(opening);
  expect(await textOf(':focus')).toBe('Make key');
});

test('a public key and a signature are checked plainly, until the secret key is used', async () => {
  await field('Message').fill('test');
  await choose('Load public key', file('other.pub', gold.publicKey));
  await shows('#keygen-status', 'Verify needs no secret key');
  expect(await countAlarms('#publicKey, #secretKey')).toBe(0);
  await choose('Load signature', file('other.sig', gold.signature));
  await shows('#signature-note', 'from other.sig');
  await verdict(/^Valid/);
  expect(await countAlarms('#try')).toBe(0);

  // A slip in the secret key's field is undone, by Restore or by hand, and nothing else is.
  const before = await readKeys();
  await choose('Load secret key', file('other.pub', gold.publicKey));
  // Copy takes the place of Restore, and the second click must not put the secret on the clipboard.
  await page.evaluate(() => navigator.clipboard.writeText('as it was'));
  await button('Restore secret key').dblclick();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('as it was');
  await field('Secret key').press('g');
  await field('Secret key').press('Backspace');
  expect(await readKeys()).toEqual(before);
  await verdict(/^Valid/);

  await signed();
  await shows('#publicKey-note', 'does not match the secret key');
  await verdict(/^Not valid: the public key does not match the secret key/);
});

describe('a file', () => {
  test('is signed byte for byte, whether short or streamed', async () => {
    await makeGoldKey();
    const odd = Buffer.from([0xef, 0xbb, 0xbf, 13, 10, 0, 255]);
    for (const buffer of [odd, Buffer.alloc(300_000, odd)]) {
      await choose('Choose a file', file('<b>odd.bin', buffer));
      await shows('#message-note', buffer.length.toLocaleString('en-US'));
      // Verify is pressed at once, and must wait for the new signature.
      await page.evaluate(() => {
        for (const id of ['sign', 'verify']) document.getElementById(id).click();
      });
      await shows('#verify-status', /^Valid/);
      expect(await field('Signature').inputValue()).toBe(toHex(sign(buffer, gold.secretKey)));
    }
    expect(await textOf('#message-file')).toBe('<b>odd.bin');
    await button('Use text').click();
    await verdict(/^Not valid/);
  });

  test('that is long shows progress, and can be cancelled or replaced', async () => {
    const before = await field('Signature').inputValue();
    async function start(name) {
      await button(name).click();
      const done = () => page.locator('#try progress:visible').evaluate(({ value }) => value);
      await expect.poll(done, { timeout: 60_000 }).toBeGreaterThan(0);
    }
    await choose('Choose a file', endlessFile());
    await start('Sign');
    // The second click of a double click, which lands once the button has become Cancel.
    await button('Cancel signing').dispatchEvent('click', { detail: 2 });
    expect(await textOf('#sign-status')).toBe('Signing…');
    expect(await button('Download signature').isDisabled()).toBe(true);
    expect(await button('Copy signature').isDisabled()).toBe(true);
    await verdict('Waiting');
    await button('Cancel signing').click();
    await shows('#sign-status', 'Cancelled');
    await shows('#verify-status', 'Not verified yet');

    await start('Verify');
    await button('Cancel verifying').click();
    await shows('#verify-status', 'Cancelled');

    await start('Sign');
    await button('Make key').click();
    await shows('#keygen-status', /^Made/);
    expect(await textOf('#sign-status')).toContain('Sign again');

    await start('Sign');
    await choose('Choose a file', file('short.txt', 'short'));
    await shows('#sign-status', 'Stopped, because the message changed');
    expect(await field('Signature').inputValue()).toBe(before);
    expect(await page.locator('#try progress:visible').count()).toBe(0);
    expect(await signed()).not.toBe(before);
  });

  test.each([10, 100_000])('of %i bytes that is edited on disk is named', async (length) => {
    const path = join(folder, 'draft.txt');
    writeFileSync(path, Buffer.alloc(length));
    await choose('Choose a file', path);
    await signed();
    appendFileSync(path, 'more');
    await verdict('draft.txt has changed or moved since you chose it');
    await shows('#sign-status', 'Choose the file again');

    await choose('Choose a file', path);
    await shows('#sign-status', 'The message has changed');
    await verdict(/^Not valid/);
    appendFileSync(path, 'more');
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await shows('#message-note', 'has changed or moved');
    await shows('#verify-status', 'Not verified yet');
  });

  test('that reads differently the second time, as in Firefox, is named too', async () => {
    await choose('Choose a file', file('draft.txt', 'first'));
    await signed();
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function ({ job, args }) {
        const edited = args.map((each) => (each instanceof File ? new Blob(['second']) : each));
        postMessage.call(this, { job, args: edited });
      };
    });
    await verdict('draft.txt has changed or moved since you chose it');
    await shows('#sign-status', 'Choose the file again');
  });
});

describe('a field', () => {
  test('that refuses a file no longer holds the old content, until it is restored', async () => {
    await choose('Load signature', await downloaded('Download public key'));
    await shows('#signature-note', /was not loaded.*length of a public key/);
    await shows('#verify-status', 'Not verified yet');
    expect(await field('Signature').inputValue()).toBe('');
    await verdict('was not loaded');
    await choose('Load signature', endlessFile());
    await shows('#signature-note', 'is too large');
    await button('Restore signature').click();
    await verdict(/^Valid/);
  });

  test('reads pastes as people make them, and counts white space in an error', async () => {
    const base64 = (bytes, format) => Buffer.from(bytes).toString(format);
    await field('Message').fill('test');
    await field('Secret key').fill(JSON.stringify(SigningKey.fromSeed(gold.seed).toJwk(), null, 2));
    await shows('#secretKey-note', 'read as JWK');
    expect(await field('Public key').inputValue()).toBe(toHex(gold.publicKey));
    await field('Public key').fill(toHex(gold.publicKey).replace(/.{64}/g, '0x$&\n'));
    await field('Signature').fill(`"${base64(gold.signature, 'base64url')}"`);
    await shows('#signature-note', 'read as base64url');
    await verdict(/^Valid/);

    await field('Signature').fill(`00 11\n  22 g${toHex(gold.signature).slice(7)}`);
    await shows('#signature-note', 'has “g” at line 2, character 6');
    expect(await field('Signature').getAttribute('aria-invalid')).toBe('true');
  });

  test('keeps an error, and "Copied.", for as long as its cause', async () => {
    const good = await field('Secret key').inputValue();
    await field('Secret key').fill(`00${toHex(gold.secretKey).slice(2)}`);
    await button('Sign').click();
    await shows('#sign-status', 'is damaged');
    await page.getByRole('radio', { name: 'base64', exact: true }).check();
    expect(await textOf('#secretKey-note')).toContain('is damaged');
    await field('Secret key').fill(good);
    expect(await textOf('#secretKey-note')).not.toContain('damaged');
    expect(await textOf('#sign-status')).toMatch(/^Signed in/);

    // The notice must go because of what is done here, and not because its time is up.
    await page.evaluate(() => {
      const { setTimeout: wait } = globalThis;
      globalThis.setTimeout = (then, ms) => (ms >= 1000 ? 0 : wait(then, ms));
    });
    await button('Copy public key').click();
    await shows('#publicKey-note', 'Copied');
    await button('Copy signature').click();
    await shows('#signature-note', 'Copied');
    expect(await textOf('#publicKey-note')).not.toContain('Copied');
    await page.getByRole('radio', { name: 'hex', exact: true }).check();
    expect(await textOf('#signature-note')).not.toContain('Copied');
  });

  test('is copied, downloaded and loaded back in each encoding', async () => {
    const before = Buffer.from(await field('Signature').inputValue(), 'hex');
    const rounds = { base64: 'Secret key', base64url: 'Public key', hex: 'Signature' };
    for (const [format, name] of Object.entries(rounds)) {
      await page.getByRole('radio', { name: format, exact: true }).check();
      await button('Copy signature').click();
      await shows('#signature-note', 'Copied');
      expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
        before.toString(format),
      );

      const shown = await field(name).inputValue();
      const saved = await downloaded(`Download ${name.toLowerCase()}`);
      await field(name).clear();
      await choose(`Load ${name.toLowerCase()}`, saved);
      await shows('#try', `read as ${format} from ${saved.name}`);
      expect(await field(name).inputValue()).toBe(shown);
    }
    await verdict(/^Valid/);
  });
});
