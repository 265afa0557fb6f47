import { afterEach, expect, test, vi } from 'vitest';
import { ed25519Subject } from '../../www/demo/src/benchmark/ed25519.js';

afterEach(() => vi.restoreAllMocks());

test('a key that the browser fails to make is made again', async () => {
  const { tasks } = await ed25519Subject();
  const generateKey = vi.spyOn(crypto.subtle, 'generateKey');
  generateKey.mockRejectedValueOnce(new DOMException('', 'OperationError'));
  expect(await tasks.keygen.run(0, 2)).toHaveLength(2);
  expect(generateKey).toHaveBeenCalledTimes(3);
});

test('a browser without Ed25519 has no such subject', async () => {
  vi.spyOn(crypto.subtle, 'generateKey').mockRejectedValue(
    new DOMException('', 'NotSupportedError'),
  );
  expect(await ed25519Subject()).toBeUndefined();
});

test('a signature that does not verify ends the run', async () => {
  const { tasks } = await ed25519Subject();
  vi.spyOn(crypto.subtle, 'sign').mockResolvedValue(new ArrayBuffer(64));
  await expect(tasks.sign.run(0, 1)).rejects.toThrow('an Ed25519 signature does not verify');
});
