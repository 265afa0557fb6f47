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
  /** The ways onward: to each wallet if the status is 401, and else back to the site. Use `rel="noreferrer"`. */
  links: { text: string; href: string }[];
}

/** Gives the HTML of a page. */
export type RefusalPage = (
  refusal: BrowserRefusal,
  request: Request,
) => string | PromiseLike<string>;

/** What the wording depends on, besides the reason. */
export interface Circumstances {
  /** In seconds. */
  retryAfter?: number | undefined;
  /** A guard further out has let the visitor in. */
  isInner?: boolean;
  /** The browser comes from a wallet, and has brought no pass. */
  mayBlockCookies?: boolean;
}

type Wording = [title: string, advice: string];

function formatWait(seconds: number): string {
  const [unit, length] = seconds > 5400 ? ['hour', 3600] : ['minute', 60];
  const count = Math.max(1, Math.ceil(seconds / length));
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

function wordInvitation(reason: string, { isInner, mayBlockCookies }: Circumstances): Wording {
  if (isInner) {
    return [
      'This page has a further condition',
      'Your wallet will show you what it is. Agreeing uses another of your visits.',
    ];
  }
  if (mayBlockCookies) {
    return [
      'Your browser has no pass for this page',
      'If you have only just agreed in your wallet, your browser is blocking the cookie that holds the pass. Allow cookies for this site before you try again, because each try uses a visit.',
    ];
  }
  return [
    reason === 'missing' ? 'This page is for members' : 'Your pass for this page has ended',
    'Your wallet can show that you are a member without signing you in. It tells you what this site would learn, and asks you first. The site then sets a cookie to let you in.',
  ];
}

export function wordRefusal(reason: string, status: number, circumstances: Circumstances): Wording {
  if (status === 401) return wordInvitation(reason, circumstances);
  switch (reason) {
    case 'spent':
      return [
        'That visit has been used already',
        `If you have just opened the page, go back to it. Otherwise you may have used all your visits to this site, and you get new ones within ${formatWait(circumstances.retryAfter ?? 0)}.`,
      ];
    case 'policy-not-met':
      return [
        'Your membership does not cover this page',
        'It has a further condition, and what you have shown this site does not meet it.',
      ];
    case 'unknown-wallet':
      return [
        'That did not come from a wallet that this site accepts',
        'Go back to the page, and use the link to the wallet that it offers.',
      ];
    case 'foreign-return':
      return [
        'That link leads away from this site',
        'You were not sent on. Find the page on this site, and open it from there.',
      ];
    case 'invalid-proof':
      return [
        'This site could not confirm your membership',
        'Its list of ended memberships may have changed just now. Open the page again, and your wallet will answer the new one.',
      ];
    case 'unknown-key':
      return [
        'This site could not confirm your membership',
        'It may have ended or changed. Renew it where you became a member, and then open the page again.',
      ];
    case 'too-long':
      return [
        'Your wallet sent more than this site can take',
        'Trying again will not help. Please tell the people who run this site.',
      ];
    case 'too-slow':
      return [
        'The answer from your wallet took too long to arrive',
        'Check your connection, and then open the page again.',
      ];
    case 'malformed':
    case 'wrong-type':
      return [
        'No usable answer came from your wallet',
        'Open the page that you want to read, and follow its link to your wallet.',
      ];
  }
  if (status < 500) {
    return [
      'That answer is out of date',
      'The site has changed its request since your wallet was opened. Open the page again to get the new one.',
    ];
  }
  return [
    'This site cannot check memberships just now',
    'The fault is not yours. Wait a minute, and then try again.',
  ];
}

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const STYLE = `:root{color-scheme:light dark;font:1.125rem/1.5 system-ui,sans-serif}
main{max-width:32rem;margin:12vh auto;padding:0 .75rem;overflow-wrap:anywhere}
h1{font-size:1.5rem;line-height:1.25}
a{display:inline-block;padding:.6rem 1.1rem;border:2px solid transparent;border-radius:.4rem;background:#1a56b8;color:#fff;font-weight:600;text-decoration:none}
a:focus-visible{outline:3px solid CanvasText;outline-offset:2px}
@media(prefers-color-scheme:dark){a{background:#9ec3ff;color:#06204a}}`;

/** A wallet does not run in a frame, so the links leave any that this page is in. */
export function renderLinks(links: BrowserRefusal['links']): string {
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
