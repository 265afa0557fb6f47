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

/** Writes a line of status. The tone gives it a colour. */
export function say(target: HTMLElement, text: string, tone: '' | 'good' | 'bad' = ''): void {
  target.textContent = text;
  target.dataset.tone = tone;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
  button.addEventListener('click', () => picker.click());
}
