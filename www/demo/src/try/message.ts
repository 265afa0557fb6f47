import { byId, onPress, picksFile, say } from '../dom.js';
import { size } from '../units.js';
import type { Message } from './statuses.js';

/** The message: a chosen file, or else the text in the box. */
export class MessageBox {
  readonly #text = byId<HTMLTextAreaElement>('message');
  readonly #remove = byId('remove-file');
  #file: File | undefined;
  /** Why the file can no longer be read. */
  #fault: string | undefined;

  constructor(private readonly onChange: () => void) {
    this.#text.addEventListener('input', onChange);
    onPress(this.#remove, () => {
      this.#choose(undefined);
      this.#text.focus();
    });
    picksFile(byId('choose-file'), (file) => this.#choose(file));
    // A visitor who comes back from another window may have edited the file there.
    addEventListener('focus', async () => {
      if (await this.#isLost()) this.spoil();
      onChange();
    });
  }

  /** The same until the visitor types or chooses. A file that is chosen again is another object. */
  get id(): Message | undefined {
    return this.#fault ? undefined : (this.#file ?? this.#text.value);
  }

  get fault(): string | undefined {
    return this.#fault;
  }

  /** Gives the message to `job`. If that fails, the file may be why, and `fault` then says so. */
  async use<T>(job: (message: Blob) => Promise<T>): Promise<T> {
    if (this.#fault) throw new Error(this.#fault);
    try {
      return await job(this.#file ?? new Blob([this.#text.value]));
    } catch (error) {
      throw (await this.#isLost()) ? this.spoil() : error;
    }
  }

  /** Notes that the file is no longer what was chosen, and gives the error that says so. */
  spoil(): Error {
    this.#fault = `${this.#file?.name} has changed or moved since you chose it. Choose it again.`;
    return new Error(this.#fault);
  }

  render(): void {
    const file = this.#file;
    this.#text.hidden = file !== undefined;
    this.#remove.hidden = !file;
    byId('message-file').hidden = !file;
    byId('message-file').textContent = file?.name ?? '';
    const text = file
      ? `${size(file.size)} in this file`
      : `${size(new Blob([this.#text.value]).size)} of UTF-8`;
    say(byId('message-note'), this.#fault ? { text: this.#fault, tone: 'bad' } : { text });
  }

  #choose(file: File | undefined): void {
    this.#file = file;
    this.#fault = undefined;
    this.onChange();
  }

  /** Chromium refuses to read a file that has changed since it was chosen, and blames permissions. */
  async #isLost(): Promise<boolean> {
    const file = this.#file;
    try {
      await (file?.size ? file.slice(-1) : file)?.arrayBuffer();
      return false;
    } catch {
      return file === this.#file;
    }
  }
}
