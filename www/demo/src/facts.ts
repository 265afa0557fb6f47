/** The rows in which the page shows what a party has seen. */

import { element, span, type Tone } from './dom.js';
import { encode } from './encoding.js';
import { size } from './units.js';

const SHOWN_BYTES = 8;

export interface Fact {
  name: string;
  value: Uint8Array | string;
  /** What the name means. */
  hint?: string;
  /** `hidden` is for something that the party does not know. */
  tone?: Tone | 'hidden';
  /** Where to start showing bytes, if the first are a header that all such values have. */
  from?: number;
  /** Who else has these very bytes. */
  match?: string | undefined;
}

function parts({ value, match, from = 0 }: Fact): HTMLElement[] {
  if (typeof value === 'string') return [element('bdi', { className: 'value' }, value)];
  const shown = encode(value.subarray(from, from + SHOWN_BYTES), 'hex');
  const text = `${from > 0 ? '…' : ''}${shown}${value.length > from + SHOWN_BYTES ? '…' : ''}`;
  return [
    element('code', {}, match ? element('mark', {}, text) : text),
    span('figure', size(value.length)),
  ];
}

export function factRow(fact: Fact): HTMLElement {
  const { name, hint, tone, match } = fact;
  const remark = match ? `The same bytes as ${match}.` : hint;
  const row = element(
    'div',
    {},
    element('dt', {}, name),
    element('dd', {}, ...parts(fact)),
    ...(remark ? [element('dd', { className: 'note' }, remark)] : []),
  );
  row.dataset.tone = match ? 'warning' : (tone ?? '');
  return row;
}
