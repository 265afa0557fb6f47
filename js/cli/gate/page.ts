/** A site's own page for refused browsers, from a file of HTML with slots. */

import {
  escapeHtml,
  type RefusalPage,
  renderLinks,
} from '../../privacy-pass/unlinkable/server/refusal-page.js';
import { loadText } from '../settings-file.js';

function compilePage(html: string): RefusalPage {
  if (!html.includes('{{links}}')) throw new Error('it has no {{links}}, so nobody could get in');
  return (refusal) =>
    html.replace(/\{\{(title|advice|links)\}\}/g, (_, slot: 'title' | 'advice' | 'links') =>
      slot === 'links' ? renderLinks(refusal.links) : escapeHtml(refusal[slot]),
    );
}

export const loadRefusalPage = (path: string): Promise<RefusalPage> => loadText(path, compilePage);
