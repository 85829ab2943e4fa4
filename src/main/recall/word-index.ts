import { setImmediate } from 'node:timers/promises';
import type { RecallKind } from '../../contract/recall.ts';
import { hiddenFrom, type Reader } from './hidden.ts';
import { indexStep } from './indexer.ts';
import { type Ranked, rank } from './rank.ts';
import { ShelfIndex } from './shelf-index.ts';
import type { ShelfName, Store } from './shelves.ts';

export interface WordSearch {
  query: string;
  limit: number;
  kinds: RecallKind[];
  reader?: Reader;
  unasked?: boolean;
  now: number;
}

/** One thread's view of the index. Whatever it is asked, it first indexes the rows that are new. */
export class WordIndex {
  readonly #store: Store;
  readonly #shelves = new Map<ShelfName, ShelfIndex>();

  constructor(store: Store) {
    this.#store = store;
  }

  async shelf(name: ShelfName): Promise<ShelfIndex> {
    const shelf = this.#shelves.get(name) ?? new ShelfIndex(name);
    this.#shelves.set(name, shelf);
    do {
      while (indexStep(this.#store, name)) await setImmediate();
    } while (!shelf.refresh(this.#store));
    return shelf;
  }

  async rank({ kinds, reader, ...search }: WordSearch): Promise<Ranked[]> {
    const shelves = await Promise.all(kinds.map((kind) => this.shelf(kind)));
    return rank({ ...search, shelves, isHidden: hiddenFrom(this.#store, kinds, reader) });
  }
}
