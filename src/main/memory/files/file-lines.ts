import type { Journal } from '../../journal/journal.ts';
import { type Shelf, shelfKey } from './layout.ts';

/** A file is known by the stamp that an export wrote in it, and failing that by its path. */
export interface FileIdentity {
  shelf: Shelf;
  file: string;
  stamp: string | undefined;
}

const keysOf = ({ shelf, file, stamp }: FileIdentity) =>
  (stamp ? [stamp, file] : [file]).map((key) => shelfKey(shelf) + key);

/** What the file said of each memory when Yabby last wrote or read it, by the memory's id. */
export function linesLastSeen(journal: Journal, identity: FileIdentity): Map<number, string> {
  const sql =
    'SELECT memory_id AS id, text FROM memory_file_lines line JOIN memory_versions v ON v.id = version_id WHERE line.file = ?';
  const rows = journal.all<{ id: number; text: string }>(sql, keysOf(identity)[0]);
  return new Map(rows.map(({ id, text }) => [id, text]));
}

export function noteLines(journal: Journal, identity: FileIdentity, lines: Iterable<[id: number, text: string]>): void {
  const sql = `INSERT OR IGNORE INTO memory_file_lines
    SELECT ?, max(v.id) FROM json_each(?) line JOIN memory_versions v ON v.memory_id = line.value ->> 0 AND v.text = line.value ->> 1
    GROUP BY v.memory_id`;
  const listed = JSON.stringify([...lines]);
  for (const key of keysOf(identity)) {
    journal.run('DELETE FROM memory_file_lines WHERE file = ?', key);
    journal.run(sql, key, listed);
  }
}
