/**
 * A button for what cannot be undone. Another site could bring this page up under a click that was
 * meant for something else, so the button works only once the member has had time to see it.
 */

import { announce, make } from './screen.js';

/** For how many milliseconds the page must have had the focus, with the button on it. */
const DELAY = 500;

/** @param act - Runs at most once. */
export function makeGuardedButton(label: string, act: () => void): HTMLElement {
  const button = make('button', { type: 'button', className: 'primary' }, label);
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isReady = false;

  function setReady(value: boolean): void {
    isReady = value;
    button.setAttribute('aria-disabled', `${!value}`);
  }
  const isInFront = (): boolean => document.hasFocus() && !document.hidden;
  function restart(): void {
    clearTimeout(timer);
    setReady(false);
    if (isInFront()) timer = setTimeout(() => setReady(isInFront()), DELAY);
  }

  for (const type of ['focus', 'blur', 'visibilitychange']) {
    addEventListener(type, restart, { signal: listening.signal });
  }
  button.onclick = () => {
    if (listening.signal.aborted) return;
    if (isReady) {
      listening.abort();
      setReady(false);
      act();
    } else {
      restart();
      announce(`Take a moment to read this, then press ${label} again.`);
    }
  };
  restart();
  return button;
}
