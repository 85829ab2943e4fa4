import { buildSegment } from './segment.ts';
import { entriesOf, SHELVES, type ShelfName, type Store } from './shelves.ts';

/** A segment is also full at this many bytes for each row that it could hold, which bounds the time to build it. */
const BYTES_PER_ROW = 512;

interface Range {
  id: number;
  first: number;
  last: number;
  fill: number;
  version: number;
}

const RANGE = 'SELECT id, first, last, fill, version FROM recall_segments WHERE shelf = ?';

/** Builds one segment that is missing. Returns false once the shelf is wholly indexed. */
export function indexStep(store: Store, shelf: ShelfName): boolean {
  const range = store.get<Range>(`${RANGE} AND data IS NULL`, shelf);
  if (!range) return claimNewRows(store, shelf);
  const data = buildSegment(entriesOf(store, shelf, range.first, range.last));
  // Had a row been deleted meanwhile, the version would have moved on, and its words are not written back.
  const save = 'UPDATE recall_segments SET data = ? WHERE id = ? AND version = ?';
  store.commitLightly(() => store.run(save, data, range.id, range.version));
  return true;
}

/** Gives the rows after the last segment a range. Small neighbours join it, so that segments stay few. */
function claimNewRows(store: Store, shelf: ShelfName): boolean {
  const { table, only, stored, segmentRows } = SHELVES[shelf];
  const newest = () => store.get<Range>(`${RANGE} ORDER BY first DESC LIMIT 1`, shelf);
  const indexed = newest()?.last ?? 0;
  const rows = store.all<{ id: number; bytes: number }>(
    `SELECT id, octet_length(${stored}) AS bytes FROM ${table} WHERE id > ? AND ${only} ORDER BY id LIMIT ?`,
    ...[indexed, segmentRows],
  );
  if (rows.length === 0) return false;

  const claim = { first: indexed + 1, last: indexed, fill: 0 };
  for (const { id, bytes } of rows) {
    if (claim.fill >= 1) break;
    claim.last = id;
    claim.fill += Math.max(1, bytes / BYTES_PER_ROW) / segmentRows;
  }
  store.commitLightly(() => {
    let before = newest();
    if ((before?.last ?? 0) !== indexed) return;
    while (before && before.fill <= claim.fill && before.fill + claim.fill <= 1) {
      store.run('DELETE FROM recall_segments WHERE id = ?', before.id);
      claim.first = before.first;
      claim.fill += before.fill;
      before = newest();
    }
    const sql = 'INSERT INTO recall_segments (shelf, first, last, fill) VALUES (:shelf, :first, :last, :fill)';
    store.run(sql, { shelf, ...claim });
  });
  return true;
}
