import { EventEmitter, once } from 'node:events';
import { overlaps } from '../system/inside.ts';

export const EVERYWHERE = null;

type Folders = string[] | typeof EVERYWHERE;

const clash = (ours: Folders, theirs: Folders) =>
  !ours || !theirs || ours.some((one) => theirs.some((other) => overlaps(one, other)));

/** Yabby's writers take turns in a folder, so that a command's comparison shows no other conversation's work. */
export class Turns {
  readonly #taken = new Set<{ folders: Folders; onWanted?(): void }>();
  readonly #events = new EventEmitter().setMaxListeners(0);

  /** Returns the function that ends the turn. `onWanted` is called when another writer has to wait for it. */
  async take(folders: Folders, signal?: AbortSignal, onWanted?: () => void): Promise<() => void> {
    signal?.throwIfAborted();
    for (;;) {
      const inTheWay = [...this.#taken].filter((turn) => clash(folders, turn.folders));
      if (inTheWay.length === 0) break;
      for (const turn of inTheWay) turn.onWanted?.();
      await once(this.#events, 'free', { signal });
    }
    const turn = { folders, onWanted };
    this.#taken.add(turn);
    return () => {
      this.#taken.delete(turn);
      this.#events.emit('free');
    };
  }

  async during<Value>(folders: Folders, signal: AbortSignal | undefined, work: () => Promise<Value>): Promise<Value> {
    const end = await this.take(folders, signal);
    try {
      return await work();
    } finally {
      end();
    }
  }
}
