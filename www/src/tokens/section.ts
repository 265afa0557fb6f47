/** "Privacy Pass": a button that takes the flow one step on. */

import { clockTick } from '../../../bench/harness/interleave.js';
import { byId, element, messageOf, say, span } from '../dom.js';
import { encode } from '../encoding.js';
import { duration, size } from '../units.js';
import { type Fact, type Step, tokenFlow } from './flow.js';

const SHOWN_BYTES = 8;
const WARM_UP_RUNS = 10;

function factRow({ name, value, tone }: Fact): HTMLElement {
  const parts =
    typeof value === 'string'
      ? [span('value', value)]
      : [
          element(
            'code',
            {},
            encode(value.subarray(0, SHOWN_BYTES), 'hex'),
            value.length > SHOWN_BYTES ? '…' : '',
          ),
          span('figure', size(value.length)),
        ];
  const row = element(
    'div',
    { className: 'fresh' },
    element('dt', {}, name),
    element('dd', {}, ...parts),
  );
  row.dataset.tone = tone ?? '';
  return row;
}

/** Takes some tokens through unseen, so that the times shown are not those of cold code. */
async function warmUp(): Promise<void> {
  for (let run = 0; run < WARM_UP_RUNS; run++) for await (const _ of tokenFlow());
}

export function startTokens(): void {
  const button = byId('next');
  const story = byId('story');
  const stages = [...byId('stages').children] as HTMLElement[];
  const opening = story.textContent;
  let flow = tokenFlow();
  let taken = 0;

  function moveTo(count: number): void {
    taken = count;
    for (const [index, stage] of stages.entries()) {
      stage.classList.toggle('done', index < count);
      stage.ariaCurrent = index === count - 1 ? 'step' : null;
    }
    const next = stages[count]?.querySelector('strong')?.textContent;
    button.textContent = next ? `Next: ${next.toLowerCase()}` : 'Start again';
  }

  function reset(): void {
    flow = tokenFlow();
    for (const filled of document.querySelectorAll('.seen, #stages .figure'))
      filled.replaceChildren();
    say(story, opening);
    moveTo(0);
  }

  function show({ message, ms, facts, story: text }: Step): void {
    // These calls cannot be repeated, so one may be shorter than a step of the clock.
    const tickMs = clockTick();
    const time = ms < tickMs ? `under ${duration(tickMs)}` : duration(ms);
    stages[taken]?.querySelector('.figure')?.append(`${size(message.length)} · ${time}`);
    for (const row of document.querySelectorAll('.fresh')) row.classList.remove('fresh');
    for (const fact of facts) byId(`${fact.party}-sees`).append(factRow(fact));
    say(story, text);
    moveTo(taken + 1);
  }

  button.addEventListener('click', async () => {
    try {
      if (taken === 0) await warmUp();
      const { value } = await flow.next();
      if (value) show(value);
      else reset();
    } catch (error) {
      reset();
      say(story, messageOf(error), 'bad');
    }
  });
  moveTo(0);
}
