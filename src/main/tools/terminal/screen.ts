import { EventEmitter } from 'node:events';
import serializing from '@xterm/addon-serialize/lib/addon-serialize.js';
import headless from '@xterm/headless';
import { TERMINAL_SIZE } from '../../../contract/terminals.ts';

const FRAME_MS = 30;
/** A program that prints more than this in a frame has to wait for the next. */
const FRAME_CHARS = 256_000;

interface Listeners {
  /** A frame's worth of output, already on this screen. */
  show(data: string, piece: number): void;
  /** What a real terminal would answer, as when a program asks where the cursor is. */
  answer(data: string): void;
  hold(held: boolean): void;
}

/** What a terminal shows, kept here so that the model and every window see the same. Emits `drawn` with each frame. */
export class Screen extends EventEmitter {
  readonly #xterm = new headless.Terminal({
    cols: 100,
    rows: 24,
    scrollback: TERMINAL_SIZE.historyLines,
    allowProposedApi: true,
  });
  readonly #serializer = new serializing.SerializeAddon();
  readonly #listeners: Listeners;
  #undrawn = '';
  #drawing?: Promise<void>;
  #piece = 0;
  /** The marker is disposed of when its line is cleared, or is too old to keep. */
  #readUpTo = this.#xterm.registerMarker();

  constructor(listeners: Listeners) {
    super();
    this.#listeners = listeners;
    this.#xterm.loadAddon(this.#serializer);
    this.#xterm.onData(listeners.answer);
  }

  get size() {
    return { cols: this.#xterm.cols, rows: this.#xterm.rows };
  }

  /** Programs that use the arrow keys often ask for another spelling of them. */
  get wantsApplicationKeys(): boolean {
    return this.#xterm.modes.applicationCursorKeysMode;
  }

  get isFullScreen(): boolean {
    return this.#xterm.buffer.active.type === 'alternate';
  }

  /** More has been printed since `markRead` than is kept. */
  get hasLostUnread(): boolean {
    return !!this.#readUpTo?.isDisposed && this.#xterm.buffer.active.baseY >= TERMINAL_SIZE.historyLines;
  }

  add(data: string): void {
    this.#undrawn += data;
    if (this.#undrawn.length > FRAME_CHARS) this.#listeners.hold(true);
    this.#drawing ??= this.#draw();
  }

  /** Resolves once all that was added is on the screen. */
  async drawn(): Promise<void> {
    await this.#drawing;
  }

  resize(cols: number, rows: number): void {
    this.#xterm.resize(cols, rows);
  }

  snapshot() {
    return { data: this.#serializer.serialize(), piece: this.#piece, ...this.size };
  }

  /** As plain text, with wrapped lines joined. `unread` starts at the line where the cursor was at `markRead`. */
  text(which: 'all' | 'unread'): string {
    const { active } = this.#xterm.buffer;
    const marked = !this.isFullScreen && which === 'unread' ? (this.#readUpTo?.line ?? 0) : 0;
    // A program that has gone back up has redrawn what was read.
    let from = marked > active.baseY + active.cursorY ? active.baseY : Math.max(marked, 0);
    while (from > 0 && active.getLine(from)?.isWrapped) from--;
    let end = active.length;
    while (end > from && !active.getLine(end - 1)?.translateToString(true)) end--;
    let text = '';
    for (let row = from; row < end; row++) {
      const goesOn = active.getLine(row + 1)?.isWrapped;
      text += active.getLine(row)?.translateToString(!goesOn) + (goesOn ? '' : '\n');
    }
    // A prompt's last space stays, as it may be waited for.
    return text.replace(/\n$/, '');
  }

  markRead(): void {
    // What lies beneath a full-screen program is not on show.
    if (this.isFullScreen) return;
    this.#readUpTo?.dispose();
    this.#readUpTo = this.#xterm.registerMarker();
  }

  async #draw() {
    while (this.#undrawn) {
      await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
      const data = this.#undrawn;
      this.#undrawn = '';
      await new Promise<void>((resolve) => this.#xterm.write(data, resolve));
      this.#listeners.show(data, ++this.#piece);
      this.#listeners.hold(false);
      this.emit('drawn', data);
    }
    this.#drawing = undefined;
  }
}
