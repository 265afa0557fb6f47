/** A real nginx on loopback. Only its paths and its process model differ from the defaults. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { background } from '../../../scripts/lib/background.js';
import { remove, temporaryFolder } from '../../support/install.js';

/**
 * Serves these `location` blocks on `port` until the test ends. Its root holds an `index.html`.
 * @param settings - Further directives for the `http` block.
 */
export async function startNginx(port: number, locations: string, settings = '') {
  const folder = temporaryFolder();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(join(folder, 'index.html'), 'a static page');
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${paths.join(' ')} ${settings}
      server { listen 127.0.0.1:${port}; root .; location = /ready { return 204; } ${locations} }
    }`,
  );
  const { ended, stop } = background('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  onTestFinished(async () => {
    await stop();
    remove(folder);
  });
  const url = `http://127.0.0.1:${port}`;
  await Promise.race([ended, vi.waitFor(() => fetch(`${url}/ready`), { timeout: 60_000 })]);
  return url;
}
