import type { RecallKind } from '../../contract/recall.ts';
import { hiddenFrom } from './hidden.ts';
import type { Ranked } from './rank.ts';
import { SHELVES, type Store } from './shelves.ts';
import { signsOf } from './vectors.ts';
import type { WordSearch } from './word-index.ts';

/** How many of the nearest by their signs are compared in full. */
const SHORTLIST = 300;
const LOADED_AT_ONCE = 10_000;

export interface VectorSearch extends Pick<WordSearch, 'limit' | 'kinds' | 'reader'> {
  model: string;
  vector: number[];
}

function bitsSet(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function cosine(query: number[], stored: Buffer): number {
  let [product, square] = [0, 0];
  for (let at = 0; at < stored.length; at++) {
    const value = stored.readInt8(at);
    product += value * (query[at] as number);
    square += value * value;
  }
  return product / (Math.sqrt(square) || 1);
}

/** The signs of one model's vectors, in memory. Those that have gone from the database drop out when they are read. */
export class VectorIndex {
  #model = '';
  #ids: number[] = [];
  #signs = new Uint32Array();

  nearest(store: Store, { model, vector, limit, kinds, reader }: VectorSearch): Ranked[] {
    const query = new Uint32Array(signsOf(vector).buffer);
    this.#load(store, model, query.length);
    const isHidden = hiddenFrom(store, kinds, reader);
    const found = this.#shortlist(query, Math.max(SHORTLIST, limit)).flatMap((id) => {
      const sql = 'SELECT shelf, entry, vector FROM recall_vectors WHERE id = ? AND vector IS NOT NULL';
      const row = store.get<{ shelf: RecallKind; entry: number; vector: Buffer }>(sql, id);
      if (!row || !kinds.includes(row.shelf)) return [];
      const { table, columns } = SHELVES[row.shelf];
      const place = store.get<{ thread: number }>(`SELECT ${columns} FROM ${table} WHERE id = ?`, row.entry);
      if (!place || isHidden(row.shelf, place.thread, row.entry)) return [];
      return { shelf: row.shelf, id: row.entry, score: cosine(vector, row.vector) };
    });
    return found.sort((one, other) => other.score - one.score).slice(0, limit);
  }

  #load(store: Store, model: string, words: number) {
    if (model !== this.#model) this.#ids = [];
    this.#model = model;
    const sql =
      'SELECT id, signs FROM recall_vectors WHERE id > ? AND model = ? AND length(signs) = ? ORDER BY id LIMIT ?';
    for (let loaded = LOADED_AT_ONCE; loaded === LOADED_AT_ONCE; ) {
      const rows = store.all<{ id: number; signs: Buffer }>(sql, this.#ids.at(-1) ?? 0, model, words * 4, loaded);
      loaded = rows.length;
      const needed = (this.#ids.length + loaded) * words;
      if (needed > this.#signs.length) {
        const grown = new Uint32Array(Math.ceil(needed * 1.5));
        grown.set(this.#signs);
        this.#signs = grown;
      }
      const bytes = new Uint8Array(this.#signs.buffer);
      for (const { id, signs } of rows) bytes.set(signs, (this.#ids.push(id) - 1) * words * 4);
    }
  }

  #shortlist(query: Uint32Array, count: number): number[] {
    const [ids, signs] = [this.#ids, this.#signs];
    let best: { id: number; distance: number }[] = [];
    let bar = Number.POSITIVE_INFINITY;
    for (let at = ids.length - 1; at >= 0; at--) {
      let distance = 0;
      for (let word = 0, from = at * query.length; word < query.length; word++) {
        distance += bitsSet((query[word] as number) ^ (signs[from + word] as number));
      }
      if (distance >= bar || best.push({ id: ids[at] as number, distance }) < count * 2) continue;
      best = best.sort((one, other) => one.distance - other.distance).slice(0, count);
      bar = best.at(-1)?.distance ?? bar;
    }
    return best
      .sort((one, other) => one.distance - other.distance)
      .slice(0, count)
      .map(({ id }) => id);
  }
}
