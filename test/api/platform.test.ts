/** Platforms that lack something, or get something wrong. */

import { afterEach, describe, expect, test, vi } from 'vitest';
import { issued, policyWith } from '../credentials/support.js';
import { NATIVE_BACKENDS, WASM_BACKENDS } from '../support/backends.js';
import { thrownBy } from '../support/errors.js';
import { changeModules, freshCopy } from '../support/fresh.js';
import { exec, ROOT } from '../support/install.js';
import { gold, toHex } from '../support/vectors.js';
import { assemble, disassemble } from '../support/wat.js';
import { ARGUMENTS, ENTRIES, GOOD } from './calls.js';

const SIMD_BACKENDS = WASM_BACKENDS.filter((name) => name !== 'scalar');
const { seed, message, secretKey, mu, signature } = gold;

afterEach(() => vi.unstubAllGlobals());

/** The back end and the gold signature, or the error, in a Node with these flags. */
function inNode(flags, entry = 'zkdilithium') {
  const script = `
    const { backend, keygen, sign } = await import('${entry}');
    try {
      const signature = sign(Buffer.from('test'), keygen(new Uint8Array(32)).secretKey);
      console.log(backend(), Buffer.from(signature).toString('hex'));
    } catch (error) {
      console.log(error.code, error.message);
    }`;
  return exec(process.execPath, [...flags, '--input-type=module', '-e', script], ROOT);
}

describe('SIMD', () => {
  test('plain Node uses it', () => {
    const [name, hex] = inNode([]).split(' ');
    expect(SIMD_BACKENDS).toContain(name);
    expect(hex).toBe(toHex(signature));
  });

  // Only on x86-64 does V8 have a switch for it. The next test covers every machine.
  test.runIf(process.arch === 'x64')('without SSE4.1, the scalar build signs', () => {
    expect(inNode(['--no-enable-sse4-1'])).toBe(`scalar ${toHex(signature)}`);
  });

  const replacing = (from, to) => (text) => text.replaceAll(from, to);
  test.each([
    ['does not know it', (text) => (text.includes('v128') ? '(module (func i32.add))' : text)],
    ['rounds floats the wrong way', replacing('f64x2.nearest', 'f64x2.abs')],
    ['traps on it', replacing('f64x2.mul', 'unreachable')],
  ])('on an engine that %s, the scalar build signs', (_, miscompile) => {
    changeModules((bytes) => assemble(miscompile(disassemble(bytes))));
    const api = freshCopy();
    expect(api.sign(message, secretKey)).toEqual(signature);
    expect(api.backend()).toBe('scalar');
    for (const name of SIMD_BACKENDS) {
      expect(thrownBy(() => api.withBackend(name)).code).toBe('BACKEND_UNAVAILABLE');
    }
  });

  test('the control: a module that is rewritten with no change passes the self-test', () => {
    changeModules((bytes) => assemble(disassemble(bytes)));
    expect(SIMD_BACKENDS).toContain(freshCopy().backend());
  });
});

describe('no WebAssembly', () => {
  test('under --jitless the error names the cause, and the addon still works', () => {
    expect(inNode(['--jitless'])).toMatch(/^WASM_UNAVAILABLE .*WebAssembly.*--jitless/);
    expect(inNode(['--jitless'], 'zkdilithium/native')).toBe(
      `${NATIVE_BACKENDS[0]} ${toHex(signature)}`,
    );
  });

  test('where compiling is forbidden every function names the fix, and works once it is not', () => {
    let forbidden = true;
    changeModules((bytes) => {
      if (forbidden) throw new WebAssembly.CompileError('code generation disallowed by embedder');
      return bytes;
    });
    const api = freshCopy();
    const actions = ARGUMENTS.map((each) => () => each.call(api, GOOD[each.name]));
    actions.push(api.backend, api.SigningKey.generate, () => api.withBackend('scalar'));
    for (const action of actions) {
      expect(thrownBy(action)).toMatchObject({
        code: 'WASM_UNAVAILABLE',
        message: expect.stringMatching(/disallowed by embedder.*'wasm-unsafe-eval'/),
      });
    }
    forbidden = false;
    expect(api.sign(message, secretKey)).toEqual(signature);
  });
});

describe('too little address space', () => {
  /** Starts the signer and loads the prover, with room for this many GiB of addresses. */
  function runLimited(gib, flags = '') {
    const script = `
      const { backend } = await import('zkdilithium');
      const { loadProver } = await import('zkdilithium/credentials');
      const outcomes = [];
      for (const call of [backend, loadProver]) {
        outcomes.push(await (async () => call())().then(() => 'done', (e) => e.code + ' ' + e.message));
      }
      console.log(JSON.stringify(outcomes));`;
    const line = `ulimit -v ${gib * 2 ** 20} && exec "$0" ${flags} --input-type=module -e "$1"`;
    return JSON.parse(exec('sh', ['-c', line, process.execPath, script], ROOT));
  }

  const refusal = expect.stringMatching(
    /^WASM_UNAVAILABLE .*address space.*ulimit -v.*--disable-wasm-trap-handler$/,
  );

  // Other systems do not enforce the limit.
  test.runIf(process.platform === 'linux')('is named, with a fix that works', () => {
    expect(runLimited(6)).toEqual([refusal, refusal]);
    expect(runLimited(6, '--disable-wasm-trap-handler')).toEqual(['done', 'done']);
  });

  test('is named when only the prover finds no room, and the next call tries again', async () => {
    const api = freshCopy('zkdilithium/credentials');
    const { info } = await issued(api);
    const verify = () => api.verifyPresentation(info.id, info, policyWith());
    const full = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function refuse() {
      throw new RangeError('WebAssembly.Instance(): Out of memory: Cannot allocate Wasm memory');
    });
    const { code, message } = await verify().catch((error) => error);
    full.mockRestore();
    expect(`${code} ${message}`).toEqual(refusal);
    expect(await verify()).toEqual({ ok: false, reason: 'unsupported-format' });
  });
});

test.each(ARGUMENTS)('$fn works as the first call, taken off its object', ({ name, call }) => {
  for (const entry of ['zkdilithium', 'zkdilithium/native']) {
    const api = freshCopy(entry);
    const { fromSeed, fromBytes } = api.SigningKey;
    const loose = {
      ...api,
      SigningKey: { fromSeed, fromBytes },
      VerifyingKey: { fromBytes: api.VerifyingKey.fromBytes },
    };
    expect(call(loose, GOOD[name])).toEqual(call(ENTRIES[0][1], GOOD[name]));
  }
});

describe.each(ENTRIES)('%s', (label, api) => {
  const key = api.SigningKey.fromSeed(seed);
  const drawing = [
    () => api.keygen().secretKey,
    () => api.SigningKey.generate().toBytes(),
    () => api.sign(message, secretKey, { extraEntropy: true }),
    () => key.sign(message, { extraEntropy: true }),
    () => key.signMu(mu, { extraEntropy: true }),
  ];

  test('randomness is 32 bytes of crypto.getRandomValues', () => {
    vi.stubGlobal('crypto', { getRandomValues: (bytes) => bytes.fill(7) });
    const { extraEntropy } = GOOD;
    const [made, signed] = [api.keygen(extraEntropy), key.sign(message, { extraEntropy })];
    expect(drawing.map((action) => action())).toEqual([
      made.secretKey,
      made.secretKey,
      signed,
      signed,
      key.signMu(mu, { extraEntropy }),
    ]);
  });

  test.each([
    ['is missing', undefined],
    ['has no getRandomValues', {}],
    ['throws', { getRandomValues: () => JSON.parse('') }],
    ['returns nothing', { getRandomValues() {} }],
    ['fills nothing', { getRandomValues: (bytes) => bytes }],
  ])('when crypto %s, only what needs it fails', (_, crypto) => {
    vi.stubGlobal('crypto', crypto);
    for (const action of drawing) {
      expect(thrownBy(action)).toMatchObject({
        code: 'RANDOM_UNAVAILABLE',
        message: expect.stringContaining('crypto.getRandomValues'),
      });
    }
    expect(api.sign(message, api.keygen(seed).secretKey)).toEqual(signature);
  });

  test('a back end that cannot run here is refused by name', () => {
    const own = label === 'wasm' ? WASM_BACKENDS : NATIVE_BACKENDS;
    for (const name of ['simd128', 'avx2', 'neon'].filter((each) => !own.includes(each))) {
      expect(thrownBy(() => api.withBackend(name))).toMatchObject({
        code: 'BACKEND_UNAVAILABLE',
        message: expect.stringContaining(`'${name}'`),
      });
    }
  });
});
