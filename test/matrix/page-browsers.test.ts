/** One tour of the whole page in Firefox, and one in WebKit. Chromium has the detailed tests. */

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sign } from 'zkdilithium';
import { runPage } from '../../scripts/lib/browsers.js';
import { gold, toHex } from '../support/vectors.js';
import { servePage } from './support/page.js';
import { pageFor } from './support/project.js';

const { server, folder, home } = await servePage();
const like = (pattern) => expect.stringMatching(pattern);

test.each(['firefox', 'webkit'])('the page works in %s, with no isolation', async (browser) => {
  for (const script of ['page-visitor.js', 'post.js']) {
    cpSync(new URL(`app/${script}`, import.meta.url), join(folder, script));
  }
  const address = `${home}${pageFor('page-visitor', folder)}?seed=${toHex(gold.seed)}`;
  const report = await runPage(browser, server, address, { timeoutSeconds: 170 });
  expect(report).toMatchObject({
    isolated: false,
    errors: [],
    opening: like(/^Valid/),
    short: [toHex(gold.signature), like(/^Valid/)],
    streamed: [toHex(sign(Buffer.alloc(70_000, 'x'), gold.secretKey)), like(/^Valid/)],
    flipped: like(/^Not valid/),
    visit: like(/^Accepted/),
    changed: like(/^Refused by news.example/),
    matches: like(/^These can be linked: visit 1 to news.example and visit 2 .* but for one bit/),
    token: like(/^Refused: spent/),
    benchmark: like(/^Done/),
    overflow: 0,
  });
  expect(report.bottom).toBeLessThan(800);
  // Three operations of at least three subjects, and the proof. A coarse clock must not give 0.
  expect(report.figures.length).toBeGreaterThanOrEqual(12);
  expect(report.figures.filter((figure) => !(Number.parseFloat(figure) > 0))).toEqual([]);
});
