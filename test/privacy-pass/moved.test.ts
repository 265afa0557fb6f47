import { expect, test } from 'vitest';
import * as plain from 'zkdilithium/privacy-pass';
import * as linkable from 'zkdilithium/privacy-pass/linkable';

test.each(Object.keys(linkable))('%s from the plain entry says where it has moved', (name) => {
  const moved = Reflect.get(plain, name);
  const advice = "import this from 'zkdilithium/privacy-pass/linkable'";
  expect(() => moved({})).toThrow(advice);
  expect(() => new moved({})).toThrow(advice);
});
