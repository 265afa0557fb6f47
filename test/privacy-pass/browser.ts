/** As much of a browser and a wallet's page as a site can tell: cookies, redirects, a link and a form. */

import { createUnlinkableToken } from 'zkdilithium/privacy-pass/unlinkable';

export const WALLET = 'https://wallet.example/';
export const ENTER = '/.well-known/zkdilithium/enter';
export const NAVIGATION = { accept: 'text/html,application/xhtml+xml,*/*;q=0.8' };

const unescapeHtml = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

export const listLinks = (html) =>
  [...html.matchAll(/<a href="(.*?)"/g)].map(([, href]) => unescapeHtml(href));

export const readTitle = (html) => /<h1>(.*)<\/h1>/.exec(html)?.[1];

/** RFC 6265, 5.1.4. */
const isUnder = (path, folder) =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/**
 * @param send - Takes a `Request`, and follows no redirect.
 * @param client - The options of `createUnlinkableToken`.
 */
export function openBrowser(send, client) {
  const jar = new Map();
  const listCookies = (url) =>
    [...jar.values()]
      .filter(({ path }) => isUnder(new URL(url).pathname, path))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ pair }) => pair)
      .join('; ');

  /** One request. It keeps cookies past their age, so that the site has to refuse them itself. */
  async function request(url, { headers = {}, ...init } = {}) {
    const cookie = init.method === 'POST' ? '' : listCookies(url);
    const all = { ...NAVIGATION, ...(cookie && { cookie }), ...headers };
    const response = await send(new Request(url, { ...init, headers: all, redirect: 'manual' }));
    for (const line of response.headers.getSetCookie()) {
      const [pair, path] = [line.split(';')[0], /; Path=([^;]*)/.exec(line)?.[1] ?? '/'];
      const key = `${pair.split('=')[0]} ${path}`;
      if (line.includes('Max-Age=0;')) jar.delete(key);
      else jar.set(key, { pair, path });
    }
    return response;
  }

  async function follow(url, response) {
    const location = response.headers.get('location');
    if (location !== null) return open(new URL(location, url).href);
    const { status, headers } = response;
    return { url, status, headers, text: await response.text() };
  }
  const open = async (url) => follow(url, await request(url));

  /** What the wallet would post for the link on a page. */
  async function fillForm(page, more = {}) {
    const fields = new URLSearchParams(new URL(listLinks(page.text)[0]).hash.slice(1));
    const [challenge, address] = [fields.get('challenge'), fields.get('return')];
    const token = await createUnlinkableToken(address, challenge, { ...client, ...more });
    return { token: Buffer.from(token).toString('base64url'), challenge, return: address };
  }

  const post = (site, form, headers = { origin: new URL(WALLET).origin }) =>
    request(new URL(ENTER, site), { method: 'POST', headers, body: new URLSearchParams(form) });

  const agree = async (page, more) =>
    follow(page.url, await post(page.url, await fillForm(page, more)));

  /** Follows a link, and agrees in the wallet. */
  const enter = async (url, more) => agree(await open(url), more);

  return { jar, listCookies, request, open, fillForm, post, agree, enter };
}
