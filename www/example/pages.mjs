// The look of the example's sites, and the newspaper's pages.

import { readFileSync } from 'node:fs';

const style = readFileSync('archive/style.css', 'utf8');

export const renderPage = (title, body) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<h1>${title}</h1>
${body}`;

const HEADLINES = ['Ferry returns', 'New bridge opens', 'Market moves', 'A late frost'];

export function showFront(_request, response) {
  const links = HEADLINES.map((text, at) => `<li><a href="/articles/${at + 1}">${text}</a></li>`);
  const list = `<p>For adult members of City Libraries.</p><ul>${links.join('')}</ul>`;
  response.send(renderPage('The Daily News', list));
}

export function showArticle({ params }, response) {
  const text = '<p>We do not know who you are.</p><p><a href="/">Front page</a></p>';
  response.send(renderPage(HEADLINES[params.id - 1] ?? 'Old news', text));
}
