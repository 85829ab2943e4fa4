import { job } from './connection.ts';
import { indexStep } from './indexer.ts';
import type { ShelfName, Store } from './shelves.ts';
import { WordIndex, type WordSearch } from './word-index.ts';

let index: WordIndex | undefined;
const indexIn = (store: Store) => (index ??= new WordIndex(store));

export const rank = job((store, search: WordSearch) => indexIn(store).rank(search));

export const indexSome = job((store, shelves: ShelfName[]) => shelves.some((shelf) => indexStep(store, shelf)));

/** Moves the WAL into the database and empties it. It never waits for a reader, which would hold up every writer. */
export const emptyLog = job((store, _: null) => {
  const { timeout } = store.get<{ timeout: number }>('PRAGMA busy_timeout') ?? {};
  store.get('PRAGMA wal_checkpoint(PASSIVE)');
  store.get('PRAGMA busy_timeout = 0');
  try {
    return store.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  } finally {
    store.get(`PRAGMA busy_timeout = ${timeout}`);
  }
});
