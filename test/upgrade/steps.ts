/** The upgrade steps of the changelog, as edits that can be made to a program. */

import { pageOf } from '../privacy-pass/examples.js';

/** Each `diff` block is a step. */
export const STEPS = [...pageOf('changelog.md').matchAll(/```diff\n(.*?)\n```/gs)].map(
  ([, block]) => block,
);

/** The lines of a diff that start with one of `signs`, without it. */
const selectLines = (diff: string, signs: string) =>
  diff
    .split('\n')
    .filter((line) => line && signs.includes(line[0]))
    .map((line) => line.slice(1).trim())
    .join('\n');

/** The one step that matches. */
export function findStep(pattern: RegExp) {
  const found = STEPS.filter((step) => pattern.test(step));
  if (found.length !== 1) throw new Error(`${found.length} steps match ${pattern}`);
  return found[0];
}

/**
 * Makes the edits of a step, which blank lines separate. One with no old line goes at the top, and one
 * whose old lines the program lacks is for another program.
 */
function followStep(code: string, step: string) {
  // A constructor that is imported with `* as pp` has that between `new` and its name.
  const qualify = (lines) => (code.includes('* as pp') ? lines.replace(/^new /, 'new pp.') : lines);
  let [edited, imports] = [code, ''];
  for (const edit of step.split('\n\n')) {
    const [before, after] = [' -', ' +'].map((signs) => qualify(selectLines(edit, signs)));
    if (before) edited = edited.replace(before, () => after);
    else if (!code.includes(after)) imports += `${after}\n`;
  }
  if (edited === code) throw new Error(`this step changes nothing:\n${step}\nin:\n${code}`);
  return imports + edited;
}

export const followSteps = (code: string, steps: string[]) => steps.reduce(followStep, code);
