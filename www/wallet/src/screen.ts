/** What the page shows. Every string becomes a text node, so no text is ever read as markup. */

type Child = Node | string | false | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export const makeText = (...children: Child[]): HTMLElement => make('p', {}, ...children);

export const makeNote = (text: string): HTMLElement => make('p', { className: 'note' }, text);

export const makeButton = (label: string, onclick: () => void, className = ''): HTMLElement =>
  make('button', { type: 'button', className, onclick }, label);

export const makeLink = (label: string, href: string, className = ''): HTMLElement =>
  make('a', { href, className, rel: 'noreferrer' }, label);

export const makeActions = (...actions: Child[]): HTMLElement =>
  make('div', { className: 'actions' }, ...actions);

/** Says what the page is doing, to the eye and to a screen reader, and leaves the focus alone. */
export function announce(text: string): void {
  document.getElementById('status')?.replaceChildren(text);
}

/** Replaces what the page shows. The focus goes to the heading, and so never to a button. */
export function show(heading: string, body: Child[], tone?: 'good' | 'stop'): void {
  const title = make('h1', { tabIndex: -1 }, heading);
  const main = make('main', {}, title, ...body);
  if (tone) main.dataset.tone = tone;
  document.querySelector('main')?.replaceWith(main);
  document.title = heading;
  announce('');
  title.focus();
}
