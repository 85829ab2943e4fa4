import type { RecallKind } from '../../contract/recall.ts';
import { characterBoundary } from '../system/shorten.ts';
import { KINDS, SHELVES, type Store } from './shelves.ts';

const BATCH = 32;
/** The start of a message stands for it. */
const EMBEDDED_CHARS = 1500;

export interface Passage {
  shelf: RecallKind;
  id: number;
  /** Empty for a message with no text, which is marked as done without a vector. */
  text: string;
}

/** A bit for each dimension, padded to whole 32-bit words. Vectors that are near share most of them. */
export function signsOf(vector: number[]): Uint8Array {
  const signs = new Uint8Array(Math.ceil(vector.length / 32) * 4);
  for (const [at, value] of vector.entries()) {
    if (value > 0) signs[at >> 3] = (signs[at >> 3] as number) | (1 << (at & 7));
  }
  return signs;
}

function bytesOf(vector: number[]): Uint8Array {
  const scale = 127 / (Math.max(...vector.map(Math.abs)) || 1);
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer);
}

function passageOf(store: Store, shelf: RecallKind, id: number): Passage | undefined {
  const { table, text: column } = SHELVES[shelf];
  const text = store.get<{ text: string }>(`SELECT ${column} AS text FROM ${table} e WHERE id = ?`, id)?.text.trim();
  return text === undefined ? text : { shelf, id, text: text.slice(0, characterBoundary(text, EMBEDDED_CHARS)) };
}

/** Drops some of the vectors that another model made, which are always the oldest. Returns false once none is left. */
export function dropOthers(store: Store, model: string): boolean {
  const others = 'FROM recall_vectors WHERE id IN (SELECT id FROM recall_vectors ORDER BY id LIMIT 500) AND model != ?';
  return store.commitLightly(() => store.run(`DELETE ${others}`, model).changes > 0);
}

export function count(store: Store, _: null): { done: number; total: number } {
  const rows = (from: string) => store.get<{ rows: number }>(`SELECT count(*) AS rows FROM ${from}`)?.rows ?? 0;
  return {
    done: rows('recall_vectors') - rows('recall_vectors WHERE signs IS NULL'),
    total: KINDS.reduce((sum, kind) => sum + rows(`${SHELVES[kind].table} WHERE ${SHELVES[kind].only}`), 0),
  };
}

/** The next rows to embed: those that have changed, and those after the last that has a vector. */
export function unembedded(store: Store, _: null): Passage[] {
  for (const shelf of KINDS.toReversed()) {
    const { table, only } = SHELVES[shelf];
    const rows = store.all<{ id: number }>(
      `SELECT entry AS id FROM recall_vectors INDEXED BY recall_vectors_waiting WHERE shelf = :shelf AND signs IS NULL
       UNION ALL SELECT id FROM (SELECT id FROM ${table} WHERE ${only}
         AND id > (SELECT coalesce(max(entry), 0) FROM recall_vectors WHERE shelf = :shelf) ORDER BY id LIMIT ${BATCH})
       LIMIT ${BATCH}`,
      { shelf },
    );
    if (rows.length > 0) return rows.flatMap(({ id }) => passageOf(store, shelf, id) ?? []);
  }
  return [];
}

/** What was deleted while the model worked gets no vector, and what was changed waits for another. */
export function save(store: Store, { model, embedded }: { model: string; embedded: [Passage, number[]][] }): void {
  const sql = 'INSERT OR REPLACE INTO recall_vectors (shelf, entry, model, signs, vector) VALUES (?, ?, ?, ?, ?)';
  store.commitLightly(() => {
    for (const [{ shelf, id, text }, vector] of embedded) {
      const now = passageOf(store, shelf, id);
      if (now)
        store.run(sql, shelf, id, model, ...(now.text === text ? [signsOf(vector), bytesOf(vector)] : [null, null]));
    }
  });
}
