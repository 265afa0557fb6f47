/** What a browser is shown in place of a protected page. */

import { logFailure } from '../../common/hooks.js';

/** What a page for a refused browser has to tell. Escape the strings, as you would any text in HTML. */
export interface BrowserRefusal {
  /** One of `UnlinkableRefusalReason`. */
  reason: string;
  status: number;
  /** What happened, and what to do next, in plain English. */
  title: string;
  advice: string;
  /** The ways onward: to a wallet, or back to the site. Use `rel="noreferrer"`. */
  links: { text: string; href: string }[];
}

export type Link = BrowserRefusal['links'][number];

/** Gives the HTML of a page. */
export type RefusalPage = (
  refusal: BrowserRefusal,
  request: Request,
) => string | PromiseLike<string>;

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const STYLE = `:root{color-scheme:light dark;font:1.125rem/1.5 system-ui,sans-serif}
main{max-width:32rem;margin:12vh auto;padding:0 .75rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;line-height:1.25}
a{display:inline-block;padding:.6rem 1.1rem;border:2px solid transparent;border-radius:.4rem;background:#1a56b8;color:#fff;font-weight:600;text-decoration:none}
a:focus-visible{outline:3px solid CanvasText;outline-offset:2px}
@media(prefers-color-scheme:dark){a{background:#9ec3ff;color:#06204a}}`;

/** A wallet does not run in a frame, so the links leave any that this page is in. */
export function renderLinks(links: Link[]): string {
  const anchors = links.map(
    ({ text, href }) =>
      `<p><a href="${escapeHtml(href)}" rel="noreferrer" target="_top">${escapeHtml(text)}</a></p>`,
  );
  return anchors.join('\n');
}

function renderPage({ title, advice, links }: BrowserRefusal): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<main>
<h1>${escapeHtml(title)}</h1>
<p>${escapeHtml(advice)}</p>
${renderLinks(links)}
</main>
</html>
`;
}

/** The site's own page. If that fails, the visitor is better served by ours than by an error. */
async function callHook(
  hook: RefusalPage,
  refusal: BrowserRefusal,
  request: Request,
): Promise<string | undefined> {
  try {
    const html = await hook(refusal, request);
    if (typeof html === 'string') return html;
    throw new TypeError('it must give HTML as a string');
  } catch (error) {
    logFailure('the refusalPage hook failed', error);
    return undefined;
  }
}

/** @param headers - Those of the refusal. They are added to. */
export async function buildPage(
  refusal: BrowserRefusal,
  headers: Headers,
  request: Request,
  hook: RefusalPage | undefined,
): Promise<Response> {
  const own = hook && (await callHook(hook, refusal, request));
  headers.set('content-type', 'text/html; charset=utf-8');
  headers.set('cache-control', 'no-store');
  // Even a link that lacks `noreferrer` must not tell the wallet's host which site this is.
  headers.set('referrer-policy', own === undefined ? 'no-referrer' : 'same-origin');
  if (own === undefined) {
    const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    headers.set('content-security-policy', policy);
  }
  return new Response(own ?? renderPage(refusal), { status: refusal.status, headers });
}
