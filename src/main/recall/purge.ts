import type { Store } from './shelves.ts';

/** Rewriting the file holds up every writer, so a larger one waits until Yabby quits. */
const REWRITTEN_AT_ONCE_BYTES = 32 * 1024 * 1024;

/** SQLite zeroes a row that is deleted, but not a copy that it left behind when it moved the row to another page. */
export function rewrite(store: Store, { quitting }: { quitting: boolean }): void {
  const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
  store.run('INSERT OR IGNORE INTO rewrite_due VALUES (1)');
  if (!quitting && (store.get<{ bytes: number }>(sql)?.bytes ?? 0) > REWRITTEN_AT_ONCE_BYTES) return;
  store.run('VACUUM');
  store.run('DELETE FROM rewrite_due');
}

/** Moves the WAL into the database and empties it. It never waits for a reader, which would hold up every writer. */
export function emptyLog(store: Store, _: null): boolean {
  const { timeout } = store.get<{ timeout: number }>('PRAGMA busy_timeout') ?? {};
  store.get('PRAGMA wal_checkpoint(PASSIVE)');
  store.get('PRAGMA busy_timeout = 0');
  try {
    return store.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  } finally {
    store.get(`PRAGMA busy_timeout = ${timeout}`);
  }
}
