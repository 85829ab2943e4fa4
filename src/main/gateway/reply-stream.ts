/**
 * Writes a run's reply to something that cannot take text back. When a request is tried again, what the new attempt
 * repeats is left out. If it says something else, it starts afresh after a blank line.
 */
export class ReplyStream {
  readonly #write: (text: string) => void;
  /** How much of the reply is stored, and so can no longer be discarded. */
  #stored = 0;
  /** The fragments after that. */
  #draft = '';
  /** Text of a discarded draft that was written, and that the present draft has not caught up with. */
  #ahead = '';

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  add(fragment: string) {
    this.#draft += fragment;
    if (this.#ahead.startsWith(fragment)) this.#ahead = this.#ahead.slice(fragment.length);
    else if (fragment.startsWith(this.#ahead)) this.#writeNew(fragment.slice(this.#ahead.length));
    else this.#restate();
  }

  discardDraft() {
    this.#ahead = this.#draft + this.#ahead;
    this.#draft = '';
  }

  storeDraft() {
    if (this.#ahead) this.#restate();
    this.#stored += this.#draft.length;
    this.#draft = '';
  }

  /** Writes whatever part of the whole reply has not come as fragments. */
  finish(reply: string) {
    this.add(reply.slice(this.#stored + this.#draft.length));
  }

  #restate() {
    const text = this.#draft.trimStart();
    this.#writeNew(text && `\n\n${text}`);
  }

  #writeNew(text: string) {
    this.#ahead = '';
    if (text) this.#write(text);
  }
}
