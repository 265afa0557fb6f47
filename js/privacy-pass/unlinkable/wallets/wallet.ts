/** Where a client keeps its credentials and its used counters. */

/**
 * One text, which holds secrets. It is JSON with a `version`, now 1. It has a secret for each issuer's
 * `name`, whatever its `url`, so give two issuers two names.
 */
export interface Wallet {
  /**
   * In one atomic step, among all tabs and processes: reads the text, and stores what `change` makes
   * of it. It resolves once that would survive a crash. If `change` throws, it stores nothing and
   * rejects. It may call `change` again, and the last call counts.
   * @param change - Gets the empty string if there is no text yet.
   */
  update(change: (text: string) => string): Promise<void>;
}

/** A wallet that is lost with its page or process, and its secrets with it. */
export function memoryWallet(): Wallet {
  let text = '';
  return {
    async update(change) {
      text = change(text);
    },
  };
}
