/** Names for people. */

import type { Operation } from '../../../../bench/harness/workload.js';

export const OPERATION_NAMES: Record<Operation, string> = {
  keygen: 'Keygen',
  sign: 'Sign',
  verify: 'Verify',
};

const SUBJECT_NAMES: Record<string, string> = {
  'relaxed-simd': 'Relaxed SIMD',
  simd128: 'SIMD128',
  scalar: 'Scalar',
  noble: 'ML-DSA-44',
};

export function subjectName(subject: string): string {
  return SUBJECT_NAMES[subject] ?? subject;
}

/** In this order, because most browsers also claim to be the ones after them. */
const BROWSERS: readonly [string, RegExp][] = [
  ['Edge', /Edg\w*\/(\d+)/],
  ['Opera', /OPR\/(\d+)/],
  ['Samsung Internet', /SamsungBrowser\/(\d+)/],
  ['Firefox', /(?:Firefox|FxiOS)\/(\d+)/],
  ['Chrome', /(?:Chrome|CriOS)\/(\d+)/],
  ['Safari', /Version\/(\d+(?:\.\d+)?).*Safari/],
];

export function browserName(userAgent: string): string {
  for (const [name, pattern] of BROWSERS) {
    const version = pattern.exec(userAgent)?.[1];
    if (version) return `${name} ${version}`;
  }
  return userAgent;
}
