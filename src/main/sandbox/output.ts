import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

const MIB = 1024 * 1024;

export const OUTPUT_LIMITS = {
  /** Past this the middle is dropped. */
  keptBytes: 8 * MIB,
  /** Past this the command is ended. */
  totalBytes: 256 * MIB,
  liveBytes: MIB,
};
const HALF = OUTPUT_LIMITS.keptBytes / 2;

/** Text as a terminal would leave it: no colours, and only the last state of a progress bar. */
export const plainText = (text: string) =>
  stripVTControlCharacters(text)
    .split('\n')
    .map((line) => (line.includes('\r') ? (line.split('\r').findLast(Boolean) ?? '') : line))
    .join('\n')
    .replaceAll('\0', '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '');

/** Collects what a command prints: its start and its end, in bounded memory. */
export class Output {
  bytes = 0;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #tailBytes = 0;
  #droppedBytes = 0;
  readonly #decoder = new StringDecoder();
  #unshown = '';
  readonly #show: (text: string) => void;

  constructor(show: (text: string) => void) {
    this.#show = show;
  }

  add(chunk: Buffer): void {
    if (this.bytes < OUTPUT_LIMITS.liveBytes) this.#showLive(chunk);
    if (this.bytes < HALF) this.#head.push(chunk);
    else this.#addToTail(chunk);
    this.bytes += chunk.length;
  }

  text(): string {
    if (!this.#droppedBytes) return plainText(Buffer.concat([...this.#head, ...this.#tail]).toString());
    const [head, tail] = [Buffer.concat(this.#head).toString(), Buffer.concat(this.#tail).toString()];
    const gap = `[The middle, about ${Math.ceil(this.#droppedBytes / MIB)} MiB, was dropped: ${OUTPUT_LIMITS.keptBytes / MIB} MiB of output are kept.]`;
    // Whole lines where there are any, so that the cut leaves no half of a key for the redactor to miss.
    return plainText(
      `${head.slice(0, head.lastIndexOf('\n') + 1) || head}\n${gap}\n${tail.slice(tail.indexOf('\n') + 1) || tail}`,
    );
  }

  #addToTail(chunk: Buffer): void {
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes > HALF) {
      const dropped = this.#tail.shift()?.length ?? 0;
      this.#tailBytes -= dropped;
      this.#droppedBytes += dropped;
    }
  }

  #showLive(chunk: Buffer): void {
    const text = this.#unshown + this.#decoder.write(chunk);
    // A colour code may be split between two chunks.
    const start = text.lastIndexOf('\x1b');
    const unfinished = start >= 0 && /^(\[[\d;?]{0,32})?$/.test(text.slice(start + 1));
    this.#unshown = unfinished ? text.slice(start) : '';
    const shown = plainText(unfinished ? text.slice(0, start) : text);
    if (shown) this.#show(shown);
  }
}
