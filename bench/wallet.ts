/** `npm run bench:wallet`: the time from the click on Agree to the article, in the example's consortium. */

import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright-core';
import { browserPath, browserVersion, CHROMIUM_FLAGS } from '../scripts/lib/browsers.js';
import { findPorts, startExample } from '../scripts/lib/example.js';
import { command, machine, positiveOption, print } from './command.js';
import { median, minimum } from './harness/statistics.js';

const USAGE = `npm run bench:wallet -- [options]
  --rounds N   visits to each partner, by turns (default: 10)
  --json`;

const TARGET_MS = 1000;

/**
 * Clicks as soon as the button works, so a proof that is not yet done counts. Both times are the
 * browser's own: that of the click's event, and that of the article's first paint.
 */
async function timeVisit(page: Page, url: string, heading: string): Promise<number> {
  await page.goto(url);
  await page.getByRole('link', { name: /wallet/ }).click();
  const agree = page.getByRole('button', { name: 'Agree', disabled: false });
  await agree.waitFor();
  const clicked = page.waitForEvent('console', (message) => message.text().startsWith('clicked '));
  await page.evaluate(
    "addEventListener('click', (event) => console.log('clicked ' + (performance.timeOrigin + event.timeStamp)), true)",
  );
  await agree.click();
  await page.getByRole('heading', { name: heading }).waitFor();
  const painted = await page.evaluate<number>(
    `new Promise((resolve) => new PerformanceObserver((list) =>
      resolve(performance.timeOrigin + list.getEntries()[0].startTime),
    ).observe({ type: 'paint', buffered: true }))`,
  );
  return painted - Number((await clicked).text().split(' ')[1]);
}

await command(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      rounds: { type: 'string', default: '10' },
      json: { type: 'boolean', default: false },
    },
  });
  const rounds = Math.ceil(positiveOption('rounds', values.rounds));
  const ports = await findPorts(0);
  const edit = (text: string): string => text.replace(/(limit"?: )\d+/g, `$1${rounds}`);
  const example = await startExample({ ports, edit });
  const browser = await chromium.launch({
    executablePath: browserPath('chromium'),
    args: [...CHROMIUM_FLAGS],
  });
  const partners = [
    {
      name: 'Express',
      url: `http://news.localhost:${ports.news}/articles/1`,
      heading: 'Ferry returns',
    },
    {
      name: 'gate',
      url: `http://archive.localhost:${ports.archive}/papers/tram.html`,
      heading: 'The first tram',
    },
  ].map((partner) => ({ ...partner, ms: [] as number[] }));
  try {
    const page = await browser.newPage();
    await page.goto(`http://library.localhost:${ports.library}/account`);
    for (const name of ['m-1041', 'Add your card', 'Add card']) {
      await page.locator('a, button').filter({ hasText: name }).click();
    }
    await page.getByRole('heading', { name: 'Your card is ready' }).waitFor();
    for (let round = 0; round < rounds; round++) {
      for (const { url, heading, ms } of partners)
        ms.push(await timeVisit(page, `${url}?${round}`, heading));
    }
  } finally {
    await browser.close();
    await example.stop();
  }

  const runtime = browserVersion('chromium');
  const lines = partners.map(({ name, ms }) => {
    const figures = [median(ms), minimum(ms), Math.max(...ms), ms[0] as number].map(Math.round);
    return name.padEnd(10) + figures.map((figure) => `${figure}`.padStart(8)).join('');
  });
  const results = partners.map(({ name, ms }) => ({ name, medianMs: median(ms), ms }));
  print(values.json, { machine: machine(), runtime, targetMs: TARGET_MS, results }, [
    `${runtime}, ${machine()}`,
    `From the click on Agree to the article's first paint, in ms. The target is under ${TARGET_MS}.`,
    ['partner     median fastest slowest   first', ...lines].join('\n'),
  ]);
});
