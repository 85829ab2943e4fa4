const OPEN = '<think>';
const CLOSE = '</think>';

interface Listener {
  think(fragment: string): void;
  say(fragment: string): void;
}

/** A server with no reasoning parser leaves reasoning in the text. A tag counts only where it opens the reply. */
export class ThinkTags {
  readonly #to: Listener;
  #place: 'before' | 'inside' | 'after' | 'text' = 'before';
  #held = '';

  constructor(listener: Listener) {
    this.#to = listener;
  }

  push(fragment: string): void {
    this.#held += fragment;
    if (this.#place === 'before' && fragment.trim()) this.#findOpening();
    if (this.#place === 'inside') this.#findClosing();
    if (this.#place === 'after') {
      this.#held = this.#held.trimStart();
      if (this.#held) this.#place = 'text';
    }
    if (this.#place === 'text') this.#to.say(this.#take());
  }

  end(): void {
    this.#to[this.#place === 'inside' ? 'think' : 'say'](this.#take());
  }

  #findOpening() {
    const start = this.#held.trimStart();
    if (start.startsWith(OPEN)) {
      this.#held = start.slice(OPEN.length);
      this.#place = 'inside';
    } else if (!OPEN.startsWith(start)) {
      this.#place = 'text';
    }
  }

  #findClosing() {
    const close = this.#held.indexOf(CLOSE);
    if (close >= 0) {
      this.#to.think(this.#take(close));
      this.#take(CLOSE.length);
      this.#place = 'after';
    } else {
      const last = this.#held.lastIndexOf('<');
      this.#to.think(this.#take(last >= 0 && CLOSE.startsWith(this.#held.slice(last)) ? last : undefined));
    }
  }

  #take(length = this.#held.length): string {
    const taken = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    return taken;
  }
}
