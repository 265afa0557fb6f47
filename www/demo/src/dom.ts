/** The few DOM helpers that the page needs. */

/** The element of the page with this id. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function span(className: string, ...children: (Node | string)[]): HTMLSpanElement {
  return element('span', { className }, ...children);
}

/** It gives a status its colour. */
export type Tone = '' | 'good' | 'bad' | 'warning';

export interface Status {
  text: string;
  tone?: Tone;
}

/** Writes a status. A screen reader repeats whatever is written, so the same text is left alone. */
export function say(target: HTMLElement, { text, tone = '' }: Status): void {
  if (target.textContent !== text) target.textContent = text;
  target.dataset.tone = tone;
}

export function failure(error: unknown): Status {
  return { text: describeError(error), tone: 'bad' };
}

/** Scrolls as little as it takes to show an outcome, unless the visitor has moved on from `cause`. */
export function reveal(outcome: HTMLElement, cause: HTMLElement): void {
  const { top, bottom } = cause.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight) outcome.scrollIntoView({ block: 'nearest' });
}

/** A list of named figures. */
export function figures(named: Record<string, string>): HTMLElement[] {
  return Object.entries(named).map(([name, figure]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, figure)),
  );
}

/** Fills a list with named figures. The same ones are left alone, so that a reader keeps their place. */
export function showFigures(list: HTMLElement, named: Record<string, string> = {}): void {
  if (list.textContent !== Object.entries(named).flat().join(''))
    list.replaceChildren(...figures(named));
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Listens to a button, and takes a double click as one press. A button's meaning may change with the
 * first click, from Sign to Cancel say, and the second would then undo it.
 */
export function onPress(button: HTMLElement, act: () => void): void {
  button.addEventListener('click', ({ detail }) => {
    if (detail < 2) act();
  });
}

/** The page stores nothing, so a reload or another address would lose the visitor's work unasked. */
export function askBeforeLeaving(hasWork: () => boolean): void {
  addEventListener('beforeunload', (event) => {
    if (hasWork()) event.preventDefault();
  });
}

/** Makes a button open the file picker. */
export function picksFile(button: HTMLElement, onFile: (file: File) => void): void {
  const picker = element('input', { type: 'file', hidden: true });
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    // Without this, choosing the same file again would go unnoticed.
    picker.value = '';
    if (file) onFile(file);
  });
  button.after(picker);
  onPress(button, () => picker.click());
}
