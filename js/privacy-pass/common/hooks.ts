/** Failures that have no caller to go to. */

export function logFailure(what: string, cause?: unknown): void {
  console.error(`zkdilithium: ${what}`, ...(cause === undefined ? [] : [cause]));
}

/**
 * Calls a hook that is only told of something. Nobody waits for it, so a rejection would be
 * unhandled, and end a Node process. That and an exception are logged instead.
 */
export async function notifyHook(name: string, call: () => unknown): Promise<void> {
  try {
    await call();
  } catch (error) {
    logFailure(`the ${name} hook failed`, error);
  }
}
