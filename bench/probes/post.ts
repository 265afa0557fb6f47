export type Posted<T> = { result: T } | { error: string };

/** A browser is still busy starting up when its first page has loaded. */
const SETTLE_MS = 2000;

/** Runs a probe on the input in the page's address, and posts the outcome to the server. */
export async function post<Input, T>(probe: (input: Input) => Promise<T>): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  const posted: Posted<T> = await probe(JSON.parse(decodeURIComponent(location.search.slice(1))))
    .then((result) => ({ result }))
    .catch((error: unknown) => ({ error: String(error) }));
  await fetch('/result', { method: 'POST', body: JSON.stringify(posted) });
}
