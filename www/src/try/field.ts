import { type Decoded, type Kind, NAMES, readBytes } from '../../../js/cli/reader.js';
import { byId, download, element, messageOf, picksFile, say } from '../dom.js';
import { encode, type Format } from '../encoding.js';
import { size } from '../units.js';

/** Far more than any key or signature takes, however it is spaced. */
const LARGEST_FILE = 2 ** 20;

export interface FieldOptions {
  /** The format to show bytes in. */
  format(): Format;
  /** Called when the user has changed the field, with its bytes if it can be read. */
  onEdit(bytes: Uint8Array | undefined): void;
}

/** A key or a signature as text that can be edited, copied, saved and loaded. */
export class Field {
  readonly #text: HTMLTextAreaElement;
  readonly #note: HTMLElement;

  /** Fills the element whose id is `kind`. */
  constructor(
    private readonly kind: Exclude<Kind, 'seed'>,
    private readonly options: FieldOptions,
  ) {
    const name = NAMES[kind];
    const id = `${kind}-text`;
    this.#note = element('p', { id: `${kind}-note`, className: 'note', role: 'status' });
    this.#text = element('textarea', { id, className: 'bytes', rows: 2, spellcheck: false });
    this.#text.setAttribute('autocapitalize', 'off');
    this.#text.setAttribute('autocomplete', 'off');
    this.#text.setAttribute('aria-describedby', this.#note.id);
    this.#text.addEventListener('input', () => options.onEdit(this.#check()));

    const tool = (verb: string): HTMLButtonElement =>
      element('button', { type: 'button', className: 'tool', ariaLabel: `${verb} ${name}` }, verb);
    const [copy, save, load] = [tool('Copy'), tool('Download'), tool('Load')];
    const label = element(
      'label',
      { htmlFor: id },
      name.replace(/^./, (c) => c.toUpperCase()),
    );
    const head = element('div', { className: 'field-head' }, label, copy, save, load);
    byId(kind).append(head, this.#text, this.#note);

    copy.addEventListener('click', () => this.#copy());
    save.addEventListener('click', () => this.#save());
    picksFile(load, (file) => this.#load(file));
  }

  /** Throws an error that names the cause if the text cannot be read. */
  get bytes(): Uint8Array {
    return readBytes(this.#text.value, this.kind).bytes;
  }

  show(bytes: Uint8Array, remark = ''): void {
    this.#text.value = encode(bytes, this.options.format());
    this.#mark(`${size(bytes.length)}${remark}`, true);
  }

  /** Shows the same bytes in the present format. Text that cannot be read stays as it is. */
  reformat(): void {
    const bytes = this.#check();
    if (bytes) this.show(bytes);
  }

  refuse(error: unknown): void {
    this.#mark(messageOf(error), false);
  }

  #mark(note: string, isValid: boolean): void {
    say(this.#note, note, isValid ? '' : 'bad');
    this.#text.ariaInvalid = String(!isValid);
  }

  #check(): Uint8Array | undefined {
    try {
      const { bytes, format } = readBytes(this.#text.value, this.kind);
      this.#mark(`${size(bytes.length)}, read as ${format}`, true);
      return bytes;
    } catch (error) {
      this.refuse(error);
      return undefined;
    }
  }

  async #copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#text.value);
      say(this.#note, 'Copied.', 'good');
    } catch {
      this.#text.select();
      say(
        this.#note,
        'The browser keeps the clipboard closed. The text is selected for you to copy.',
      );
    }
  }

  #save(): void {
    const bytes = this.#check();
    if (!bytes) return;
    const format = this.options.format();
    download(`${NAMES[this.kind].replace(' ', '-')}.${format}.txt`, `${encode(bytes, format)}\n`);
  }

  async #load(file: File): Promise<void> {
    let decoded: Decoded;
    try {
      if (file.size > LARGEST_FILE) {
        throw new Error(`With ${size(file.size)} it is too large for a ${NAMES[this.kind]}.`);
      }
      decoded = readBytes(new Uint8Array(await file.arrayBuffer()), this.kind);
    } catch (error) {
      say(this.#note, `${file.name} was not loaded. ${messageOf(error)}`, 'bad');
      return;
    }
    this.show(decoded.bytes, `, read as ${decoded.format} from ${file.name}`);
    this.options.onEdit(decoded.bytes);
  }
}
