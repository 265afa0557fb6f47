/**
 * The gate's log and counters. They get no address, path, header or attribute: any of those can name
 * a visitor, or say what one has read.
 */

const DECISIONS = ['open', 'admitted', 'pass', 'lists', 'refused', 'abandoned'] as const;

/** What became of one request. */
export interface Outcome {
  decision: (typeof DECISIONS)[number];
  /** Why it was refused. It is one of a few fixed words. */
  reason?: string;
  /** What failed, if the fault was the gate's. */
  cause?: string;
  /** The code of the upstream's failure. */
  upstream?: string;
}

function formatCounter(name: string, help: string, samples: [string, number][]): string[] {
  const metric = `zkdilithium_gate_${name}_total`;
  const lines = samples.map(([labels, count]) => `${metric}${labels} ${count}`);
  return [`# HELP ${metric} ${help}`, `# TYPE ${metric} counter`, ...lines];
}

const labelCounts = (label: string, counts: Map<string, number>): [string, number][] =>
  [...counts].map(([value, count]) => [`{${label}="${value}"}`, count]);

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export class Journal {
  readonly #decisions = new Map<string, number>(DECISIONS.map((decision) => [decision, 0]));
  readonly #reasons = new Map<string, number>();
  #upstreamFailures = 0;

  /** Writes one line of JSON to standard output. */
  record(outcome: Outcome, status: number | undefined): void {
    increment(this.#decisions, outcome.decision);
    if (outcome.reason) increment(this.#reasons, outcome.reason);
    if (outcome.upstream) this.#upstreamFailures++;
    const time = new Date().toISOString().replace(/\.\d+/, '');
    console.log(JSON.stringify({ time, ...outcome, status }));
  }

  /** In Prometheus's text format. */
  formatCounters(): string {
    return [
      formatCounter('requests', 'Requests, by decision.', labelCounts('decision', this.#decisions)),
      formatCounter('refusals', 'Refusals, by reason.', labelCounts('reason', this.#reasons)),
      formatCounter('upstream_failures', 'Answers that the upstream did not give or finish.', [
        ['', this.#upstreamFailures],
      ]),
    ]
      .flat()
      .join('\n');
  }
}
