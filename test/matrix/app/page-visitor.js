// Uses the demo page in a frame, as a visitor would, for browsers that the tests cannot drive.

import { post } from './post.js';

const pause = () => new Promise((resolve) => setTimeout(resolve, 50));

post(async () => {
  const frame = Object.assign(document.createElement('iframe'), { width: 1280, height: 800 });
  frame.src = './index.html';
  document.body.append(frame);
  await new Promise((resolve) => frame.addEventListener('load', resolve));
  const view = frame.contentWindow;
  const errors = [];
  for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation']) {
    view.addEventListener(type, (event) => errors.push(`${event.message ?? event.reason ?? type}`));
  }
  const find = (selector) => view.document.querySelector(selector);

  /** The text of a status, once it no longer ends in the ellipsis of work in progress. */
  async function settled(selector) {
    do await pause();
    while (/^$|…$/.test(find(selector).textContent));
    return find(selector).textContent;
  }
  function press(selector, status) {
    find(selector).click();
    return settled(status);
  }
  function type(selector, value) {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event('input', { bubbles: true }));
  }

  const report = { isolated: view.crossOriginIsolated, errors };
  report.opening = await settled('#verify-status');
  report.bottom = find('#verify-status').getBoundingClientRect().bottom;

  type('#seed', new URLSearchParams(location.search).get('seed'));
  for (const [name, message] of Object.entries({ short: 'test', streamed: 'x'.repeat(70_000) })) {
    type('#message', message);
    await press('#sign', '#sign-status');
    report[name] = [find('#signature-text').value, await press('#verify', '#verify-status')];
  }
  report.flipped = await press('#flip', '#verify-status');

  await press('#issue', '#issue-status');
  const news = '[aria-label="news.example"]';
  report.visit = await press(`${news} .visit`, `${news} .status`);
  report.changed = await press(`${news} .cheat`, `${news} .status`);
  report.matches = find('#matches').textContent;

  while (find('#next').textContent !== 'Start again') {
    const label = find('#next').textContent;
    find('#next').click();
    while (find('#next').textContent === label) await pause();
  }
  report.token = find('#story').textContent;

  find('#seconds').value = '5';
  report.benchmark = await press('#run', '#benchmark-status');
  report.figures = [...view.document.querySelectorAll('#charts .figure, #proof-figures dd')].map(
    (each) => each.textContent,
  );

  frame.width = 375;
  await pause();
  const { scrollWidth, clientWidth } = view.document.documentElement;
  return { ...report, overflow: scrollWidth - clientWidth };
});
