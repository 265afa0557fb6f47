import { type Kind, MAX_SAVED_LENGTH, NAMES } from '../../../../js/shared/saved-keys.js';
import { byId, download, element, onPress, picksFile, type Status, say } from '../dom.js';
import { encode, type Format } from '../encoding.js';
import { size } from '../units.js';
import { type Reading, read, requireBytes } from './reading.js';

const NOTICE_MS = 3000;

/** The answer to the last Copy. There is one for all fields, as there is one clipboard. */
let notice: { field: Field; text: string; status: Status } | undefined;

export interface FieldOptions {
  /** The format to show bytes in. */
  format(): Format;
  /**
   * Called before `onChange` when the visitor has typed or loaded something that can be read. Taking
   * a slip back, by Restore or by hand, gives nothing new, and does not count.
   * @param replaced - The last content that could be read.
   */
  onGiven?(replaced: Content): void;
  /** Must call `render`. */
  onChange(): void;
}

export interface Content {
  text: string;
  reading: Reading;
  /** Where the bytes came from, as the end of a sentence. */
  source: string;
  /** What the field held before a file was refused. */
  before?: Content;
}

/** A key or a signature as text that can be edited, copied, saved and loaded. */
export class Field {
  readonly #text: HTMLTextAreaElement;
  readonly #note: HTMLElement;
  readonly #tools: Record<'undo' | 'copy' | 'save' | 'load', HTMLButtonElement>;
  #content: Content;
  #lastReadable: Content;

  /** Fills the element whose id is `kind`. */
  constructor(
    private readonly kind: Exclude<Kind, 'seed'>,
    private readonly options: FieldOptions,
  ) {
    const name = NAMES[kind];
    const id = `${kind}-text`;
    this.#content = { text: '', reading: read(kind, ''), source: '' };
    this.#lastReadable = this.#content;
    this.#note = element('p', { id: `${kind}-note`, className: 'note', role: 'status' });
    this.#text = element('textarea', { id, className: 'bytes', rows: 2, spellcheck: false });
    this.#text.setAttribute('autocapitalize', 'off');
    this.#text.setAttribute('autocomplete', 'off');
    this.#text.setAttribute('aria-describedby', this.#note.id);
    this.#text.addEventListener('input', () => {
      const text = this.#text.value;
      const reading = read(kind, text);
      const isNew = reading.id !== this.#lastReadable.reading.id;
      this.#edit({ text, reading, source: `, read as ${reading.format}` }, isNew);
    });

    const tool = (verb: string): HTMLButtonElement =>
      element('button', { type: 'button', className: 'tool', ariaLabel: `${verb} ${name}` }, verb);
    const [undo, copy, save, load] = [
      tool('Restore'),
      tool('Copy'),
      tool('Download'),
      tool('Load'),
    ];
    this.#tools = { undo, copy, save, load };
    const label = element('label', { htmlFor: id }, name.charAt(0).toUpperCase(), name.slice(1));
    const head = element('div', { className: 'field-head' }, label, undo, copy, save, load);
    byId(kind).append(head, this.#text, this.#note);

    onPress(undo, () => {
      this.restore(this.#content.before ?? this.#content);
      options.onChange();
      this.#text.focus();
    });
    onPress(copy, () => this.#copy());
    onPress(save, () => this.#save());
    picksFile(load, (file) => this.#load(file));
  }

  get content(): Content {
    return this.#content;
  }

  get reading(): Reading {
    return this.#content.reading;
  }

  /** Throws an error that names the cause if the field cannot be read. */
  get bytes(): Uint8Array {
    return requireBytes(this.reading);
  }

  show(bytes: Uint8Array, source = ''): void {
    const text = encode(bytes, this.options.format());
    this.#set({ text, reading: read(this.kind, text), source });
  }

  /** Brings back an earlier `content`, in the present format. */
  restore(content: Content): void {
    if (content.reading.bytes) this.show(content.reading.bytes, content.source);
    else this.#set(content);
  }

  /** Shows the same bytes in the present format. Text that cannot be read stays as it is. */
  reformat(): void {
    if (this.reading.bytes) this.show(this.reading.bytes);
  }

  /**
   * @param isPending - Whether the content is about to be replaced, and so must not be taken away.
   * @param warning - What is wrong with it beside the other fields.
   */
  render(isPending: boolean, warning?: string): void {
    const { text, reading, source, before } = this.#content;
    const { undo, copy, save } = this.#tools;
    if (this.#text.value !== text) this.#text.value = text;
    this.#text.ariaBusy = String(isPending);
    // A field may be left empty: someone who only verifies has no secret key.
    const isFaulty = !reading.bytes && (text !== '' || before !== undefined);
    this.#text.ariaInvalid = String(isFaulty && !isPending);
    undo.hidden = !before;
    copy.hidden = Boolean(before);
    copy.disabled = isPending || text === '';
    save.disabled = isPending || !reading.bytes;

    let status: Status = {
      text: isPending && text === '' ? '' : reading.id,
      tone: isFaulty ? 'bad' : '',
    };
    if (reading.bytes) {
      status = warning
        ? { text: warning, tone: 'warning' }
        : { text: `${size(reading.bytes.length)}${source}` };
    }
    say(this.#note, notice?.field === this && notice.text === text ? notice.status : status);
  }

  #set(content: Content): void {
    this.#content = content;
    if (content.reading.bytes) this.#lastReadable = content;
  }

  #edit(content: Content, isNew = true): void {
    const replaced = this.#lastReadable;
    this.#set(content);
    if (content.reading.bytes && isNew) this.options.onGiven?.(replaced);
    this.options.onChange();
  }

  async #copy(): Promise<void> {
    const { text, reading } = this.#content;
    // A public key may have been pasted as a JWK that also holds the secret, which must stay here.
    const copied = reading.bytes ? encode(reading.bytes, this.options.format()) : text;
    let status: Status = { text: 'Copied.', tone: 'good' };
    try {
      await navigator.clipboard.writeText(copied);
    } catch {
      this.#text.select();
      status = { text: 'The clipboard is closed to this page. Copy the selected text.' };
    }
    const shown = { field: this, text, status };
    notice = shown;
    this.options.onChange();
    setTimeout(() => {
      if (notice === shown) notice = undefined;
      this.options.onChange();
    }, NOTICE_MS);
  }

  #save(): void {
    const format = this.options.format();
    const name = `${NAMES[this.kind].replace(' ', '-')}.${format}.txt`;
    download(name, `${encode(this.bytes, format)}\n`);
  }

  /** A refused file empties the field, or the old content would pass for the file's. */
  async #load(file: File): Promise<void> {
    // One byte more than the reader takes is enough for it to refuse a huge file.
    const reading = await file
      .slice(0, MAX_SAVED_LENGTH + 1)
      .arrayBuffer()
      .then(
        (buffer) => read(this.kind, new Uint8Array(buffer)),
        (): Reading => ({ id: 'The browser cannot read it.' }),
      );
    if (reading.bytes) {
      const text = encode(reading.bytes, this.options.format());
      this.#edit({ text, reading, source: `, read as ${reading.format} from ${file.name}` });
    } else {
      const id = `${file.name} was not loaded. ${reading.id}`;
      const before = this.#content.before ?? this.#content;
      this.#edit({ text: '', reading: { id }, source: '', before });
    }
  }
}
