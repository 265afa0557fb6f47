/**
 * Fetches a build of the prover, with progress. The page's build makes the package call
 * `fetchProver` in place of its `import()`: see `scripts/lib/page-prover.ts`.
 */

import { awaitArrival } from '../stall.js';

/** Each is told the bytes so far, and the bytes in all. */
export const watchers = new Set<(received: number, total: number) => void>();

const downloads = new Map<string, Promise<string>>();

async function download(url: string, total: number): Promise<string> {
  let text = '';
  const tell = (): void => {
    for (const watcher of watchers) watcher(text.length, total);
  };
  tell();
  const controller = new AbortController();
  // The time-out is for each piece, so that a slow connection gets as long as it needs.
  const receive = <T>(piece: Promise<T>): Promise<T> => awaitArrival('the prover', piece);
  try {
    const response = await receive(fetch(url, { signal: controller.signal }));
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (;;) {
      const { done, value } = await receive(reader.read());
      if (done) break;
      text += value;
      tell();
    }
  } catch (error) {
    controller.abort();
    throw error;
  }
  if (text.length !== total) throw new Error('the server sent another file');
  return text;
}

/**
 * Fetches a file once, as `import()` would, but tries again after a failure.
 * @param total - Its length, from the build. `Content-Length` would count compressed bytes.
 */
export async function fetchProver(url: string, total: number): Promise<{ default: string }> {
  const text = downloads.get(url) ?? download(url, total);
  downloads.set(url, text);
  text.catch(() => downloads.delete(url));
  return { default: await text };
}
