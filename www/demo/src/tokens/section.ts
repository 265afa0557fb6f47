/** "A token without the proof": a button that takes the flow one stage on. */

import { clockTick } from '../../../../bench/harness/interleave.js';
import { byId, failure, reveal, type Status, say } from '../dom.js';
import { factRow } from '../facts.js';
import { Pool } from '../matches.js';
import { duration, size } from '../units.js';
import { type Party, type Seen, type Stage, tokenFlow } from './flow.js';

const PARTIES: readonly Party[] = ['origin', 'client', 'issuer'];
const WARM_UP_RUNS = 5;

const OPENING: Status = {
  text: 'A client visits a site, the origin, which wants to know that an issuer vouches for it.',
};

/** Takes some tokens through unseen, so that the times shown are not those of cold code. */
async function warmUp(): Promise<void> {
  for (let run = 0; run < WARM_UP_RUNS; run++) for await (const _ of tokenFlow());
}

/** The facts, with those marked that the issuer and the origin both hold. */
function marked(facts: readonly Seen[]): Seen[] {
  const copies = facts.map((fact) => ({ ...fact }));
  const pool = new Pool<Seen>();
  for (const fact of copies) {
    if (fact.party === 'client' || typeof fact.value === 'string') continue;
    for (const other of pool.add(fact, fact.value)) {
      if (other.party === fact.party) continue;
      fact.match = `the ${other.party} has`;
      other.match = `the ${fact.party} has`;
    }
  }
  return copies;
}

export function startTokens(): void {
  const button = byId('next');
  const items = [...byId('stages').children] as HTMLElement[];
  let flow = tokenFlow();
  let stages: Stage[] = [];
  let tickMs = 0;

  function figure({ message, ms }: Stage): string {
    // These calls cannot be repeated, so one may be shorter than a step of the clock.
    return `${size(message.length)} · ${ms < tickMs ? `under ${duration(tickMs)}` : duration(ms)}`;
  }

  function render(fault?: Status): void {
    for (const [index, item] of items.entries()) {
      const stage = stages[index];
      item.classList.toggle('done', stage !== undefined);
      item.ariaCurrent = index === stages.length - 1 ? 'step' : null;
      item.querySelector('.figure')?.replaceChildren(stage ? figure(stage) : '');
    }
    const last = stages.at(-1);
    const next = !last?.isLast && items[stages.length]?.querySelector('strong')?.textContent;
    button.textContent = next ? `Next: ${next.toLowerCase()}` : 'Start again';

    const facts = marked(stages.flatMap((stage) => stage.facts));
    const news = facts.slice(facts.length - (last?.facts.length ?? 0));
    for (const party of PARTIES) byId(`${party}-sees`).replaceChildren();
    for (const fact of facts) {
      const row = byId(`${fact.party}-sees`).appendChild(factRow(fact));
      row.classList.toggle('fresh', news.includes(fact));
    }
    // On a narrow screen the parties' cards are far below, so the news is repeated by the button.
    byId('token-news').replaceChildren(
      ...news.map((fact) => factRow({ ...fact, name: `The ${fact.party} sees: ${fact.name}` })),
    );
    const tone = last?.facts.at(-1)?.tone === 'bad' ? 'bad' : '';
    say(byId('story'), fault ?? (last ? { text: last.story, tone } : OPENING));
  }

  function reset(fault?: Status): void {
    flow = tokenFlow();
    stages = [];
    render(fault);
  }

  async function advance(isRepeat: boolean): Promise<void> {
    // A run of quick clicks stops at the outcome, and does not go on to wipe it.
    if (isRepeat && stages.at(-1)?.isLast) return;
    if (tickMs === 0) {
      tickMs = clockTick();
      await warmUp();
    }
    const { value } = await flow.next();
    if (!value) return reset();
    stages.push(value);
    render();
  }

  // Quick presses wait their turn.
  let queue = Promise.resolve();
  button.addEventListener('click', ({ detail }) => {
    queue = queue
      .then(() => advance(detail > 1))
      .catch((error: unknown) => reset(failure(error)))
      .then(() => reveal(byId('token-outcome'), button));
  });
  render();
}
