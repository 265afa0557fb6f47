import { byId, picksFile, say } from '../dom.js';
import { size } from '../units.js';

/** The package's limit. It is checked here so that a huge file is never read. */
const LONGEST = 64 * 2 ** 20;

/** Sets up the message box. Gives a function for the message: the chosen file, or else the text. */
export function messageBox(onEdit: () => void): () => Blob {
  const text = byId<HTMLTextAreaElement>('message');
  const note = byId('message-note');
  const [choose, remove] = [byId('choose-file'), byId('remove-file')];
  let file: File | undefined;
  const message = (): Blob => file ?? new Blob([text.value]);

  function describe(): void {
    text.disabled = file !== undefined;
    remove.hidden = !file;
    say(note, `${size(message().size)} ${file ? `in the file ${file.name}` : 'of UTF-8'}`);
  }
  function use(chosen: File | undefined): void {
    file = chosen;
    describe();
    onEdit();
  }

  text.addEventListener('input', () => use(undefined));
  remove.addEventListener('click', () => {
    use(undefined);
    text.focus();
  });
  picksFile(choose, (chosen) => {
    if (chosen.size <= LONGEST) return use(chosen);
    const cause = `It has ${size(chosen.size)}, and a message may have 64 MiB.`;
    say(note, `${chosen.name} was not loaded. ${cause}`, 'bad');
  });
  describe();
  return message;
}
