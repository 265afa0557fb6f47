/** Renders the README, the docs and the licence beside the page, so that it can link to them anywhere. */

import { readdirSync, readFileSync } from 'node:fs';
import { Marked } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import type { Plugin } from 'vite';

const STYLES = ['base.css', 'docs.css'];

/** `docs/api.md#errors` becomes `docs/api.html#errors`. Links to other sites stay. */
const rendered = (link: string): string =>
  link.replace(/^([^:#]*)(?:\.md|(LICENSE))(?=#|$)/, '$1$2.html');

const marked = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === 'link') token.href = rendered(token.href);
  },
});

function namePage(file: string): string {
  const root = file.startsWith('docs/') ? '../' : './';
  const body = marked.parse(readFileSync(file, 'utf8'), { async: false });
  const title = /<h1.*?>(.*?)<\/h1>/.exec(body)?.[1]?.replace(/<.*?>/g, '') ?? 'Licence';
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<link rel="icon" href="${root}docs/icon.svg">
<link rel="stylesheet" href="${root}docs/docs.css">
<nav><a href="${root}index.html">Try zkDilithium</a><a href="${root}README.html#documentation">All docs</a></nav>
<main>${body}</main>
</html>
`;
}

export function renderedDocs(): Plugin {
  return {
    name: 'rendered-docs',
    generateBundle() {
      const emit = (fileName: string, source: string | Buffer): string =>
        this.emitFile({ type: 'asset', fileName, source });
      const docs = readdirSync('docs').map((name) => `docs/${name}`);
      for (const file of ['README.md', 'LICENSE', ...docs]) {
        emit(rendered(file), rendered(file) === file ? readFileSync(file) : namePage(file));
      }
      emit('docs/icon.svg', readFileSync('www/demo/src/icon.svg'));
      emit(
        'docs/docs.css',
        STYLES.map((name) => readFileSync(`www/demo/src/styles/${name}`)).join('\n'),
      );
    },
  };
}
