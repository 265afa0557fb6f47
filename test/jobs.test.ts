/** The Rust suites run through `runJobs`, so a failure that it lost would let CI pass. */

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from './support/install.js';

const node = (code, env) => ({ program: process.execPath, args: ['-e', code], env });
/** It prints a word that is not in its command line, which is printed too. */
const shout = (word) => node(`console.log('${word}'.toUpperCase())`);

function runJobs(jobs) {
  const script = `import { runJobs } from './scripts/lib/jobs.js';
    await runJobs(${JSON.stringify(jobs)});
    console.log('CARRIED ON');`;
  const args = ['--import=tsx', '--input-type=module', '-e', script];
  return spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
}

test('every command runs, in its order within a job and with its variables', () => {
  const { status, stdout } = runJobs([
    [shout('first'), shout('second')],
    ...Array.from({ length: 5 }, () => [node('console.log(process.env.WORD)', { WORD: 'OTHER' })]),
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/FIRST.*SECOND.*CARRIED ON/s);
  expect(stdout.match(/OTHER/g)).toHaveLength(5);
});

test.each([
  ['fails', node('process.exit(3)')],
  ['is killed', node("process.kill(process.pid, 'SIGKILL')")],
  ['is missing', { program: 'no-such-program', args: [] }],
])('a command that %s ends its job and the script', (_, command) => {
  const { status, stdout, stderr } = runJobs([[command, shout('later')], [shout('other')]]);
  expect(status).toBe(1);
  expect(stderr).toContain(`${[command.program, ...command.args].join(' ')} failed`);
  expect(stdout).not.toMatch(/LATER|CARRIED ON/);
});

test('the end of a long output survives a failure', () => {
  const { stdout } = runJobs([
    [node("console.error('x'.repeat(9e5) + 'y'); process.exitCode = 1")],
  ]);
  expect(stdout).toMatch(/xy\n$/);
});
