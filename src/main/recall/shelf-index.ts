import { Segment } from './segment.ts';
import type { ShelfName, Store } from './shelves.ts';

/** Where a term occurs in one segment, whose first entry is at `base`. */
export interface Occurrences {
  base: number;
  postings: Uint16Array;
}

/** The segments of one shelf, side by side in memory. An entry is known by its place in the columns. */
export class ShelfIndex {
  readonly name: ShelfName;
  size = 0;
  ids = new Uint32Array();
  threads = new Uint32Array();
  days = new Uint16Array();
  lengths = new Uint16Array();
  /** The neighbours in the same conversation. `size` stands for none. */
  previous = new Uint32Array();
  next = new Uint32Array();
  threadLengths = new Float32Array();
  threadCount = 0;
  totalLength = 0;
  #segments = new Map<string, Segment>();

  constructor(name: ShelfName) {
    this.name = name;
  }

  /** Reads the segments that have changed. Returns false if one of them has yet to be built. */
  refresh(store: Store): boolean {
    const listed = store.all<{ id: number; version: number }>(
      'SELECT id, version FROM recall_segments WHERE shelf = ? ORDER BY first',
      this.name,
    );
    const segments = new Map<string, Segment>();
    for (const { id, version } of listed) {
      const known = this.#segments.get(`${id}.${version}`);
      const sql = 'SELECT data FROM recall_segments WHERE id = ? AND version = ?';
      const data = known ? null : store.get<{ data: Buffer | null }>(sql, id, version)?.data;
      const segment = data ? new Segment(data) : known;
      if (!segment) return false;
      segments.set(`${id}.${version}`, segment);
    }
    if ([...segments.keys()].join() === [...this.#segments.keys()].join()) return true;
    this.#segments = segments;
    this.#joinColumns();
    this.#linkThreads();
    return true;
  }

  get segmentCount(): number {
    return this.#segments.size;
  }

  find(term: string): Occurrences[] {
    return this.#between(term, `${term}\0`);
  }

  findStarting(prefix: string): Occurrences[] {
    return this.#between(prefix, `${prefix}\uffff`);
  }

  #between(from: string, to: string) {
    const found: Occurrences[] = [];
    let base = 0;
    for (const segment of this.#segments.values()) {
      const postings = segment.postings(from, to);
      if (postings.length) found.push({ base, postings });
      base += segment.ids.length;
    }
    return found;
  }

  #joinColumns() {
    const segments = [...this.#segments.values()];
    this.size = segments.reduce((sum, segment) => sum + segment.ids.length, 0);
    this.ids = new Uint32Array(this.size);
    this.threads = new Uint32Array(this.size);
    this.days = new Uint16Array(this.size);
    this.lengths = new Uint16Array(this.size);
    let base = 0;
    for (const segment of segments) {
      for (const column of ['ids', 'threads', 'days', 'lengths'] as const) this[column].set(segment[column], base);
      base += segment.ids.length;
    }
  }

  #linkThreads() {
    const { size, threads, lengths } = this;
    let highest = 0;
    for (let at = 0; at < size; at++) highest = Math.max(highest, threads[at] as number);
    const latest = new Uint32Array(highest + 1).fill(size);
    const threadLengths = new Float32Array(highest + 1);
    const previous = new Uint32Array(size + 1).fill(size);
    const next = new Uint32Array(size + 1).fill(size);
    let [threadCount, totalLength] = [0, 0];
    for (let at = 0; at < size; at++) {
      const thread = threads[at] as number;
      const before = latest[thread] as number;
      if (before === size) threadCount++;
      else next[before] = at;
      previous[at] = before;
      latest[thread] = at;
      threadLengths[thread] = (threadLengths[thread] as number) + (lengths[at] as number);
      totalLength += lengths[at] as number;
    }
    Object.assign(this, { previous, next, threadLengths, threadCount, totalLength });
  }
}
