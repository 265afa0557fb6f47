/**
 * Fetches a build of the prover, with progress. The page's build makes the package call
 * `fetchProver` in place of its `import()`: see `scripts/lib/page-prover.ts`.
 */

/** Each is told the bytes so far, and the bytes in all. */
export const watchers = new Set<(received: number, total: number) => void>();

const downloads = new Map<string, Promise<string>>();

async function download(url: string, total: number): Promise<string> {
  let text = '';
  const tell = (): void => {
    for (const watcher of watchers) watcher(text.length, total);
  };
  tell();
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    text += next.value;
    tell();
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
