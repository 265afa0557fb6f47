import { checkInteger } from '../../../shared/arguments.js';

/** Unregistered. The letters are "ZD". */
const DEFAULT_TOKEN_TYPE = 0x5a44;

export function checkTokenType(value: unknown = DEFAULT_TOKEN_TYPE): number {
  return checkInteger(value, 'options.tokenType', 0, 0xffff);
}
