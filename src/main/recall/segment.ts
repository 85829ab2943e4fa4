import { crc32 } from 'node:zlib';
import { minuteOf } from './days.ts';
import type { Entry } from './shelves.ts';
import { AS_WRITTEN, isStop, namesIn, termOf, tokensOf } from './terms.ts';
import { traitsOf } from './traits.ts';

/** A posting is 16 bits: an entry's place in its segment, then how often it has the term. */
export const COUNT_BITS = 4;
export const MOST_COUNTED = 2 ** COUNT_BITS - 1;

const HEADER_WORDS = 3;
const NONE = new Uint16Array();

const voiceOf = (speaker: string) => crc32(speaker) & 0xffff;

/** Indexes up to 4,096 entries. The layout is that in which `Segment` reads it. */
export function buildSegment(entries: Entry[]): Buffer {
  const postings = new Map<string, number[]>();
  const add = (term: string, place: number) => {
    const list = postings.get(term);
    const latest = list?.at(-1) ?? 0;
    if (!list) postings.set(term, [(place << COUNT_BITS) + 1]);
    else if (latest >> COUNT_BITS !== place) list.push((place << COUNT_BITS) + 1);
    else if ((latest & MOST_COUNTED) < MOST_COUNTED) list[list.length - 1] = latest + 1;
  };
  const lengths = entries.map(({ text, speaker }, place) => {
    let length = 0;
    for (const token of tokensOf(text)) {
      const term = termOf(token);
      add(term, place);
      if (term !== token.text) add(token.text + AS_WRITTEN, place);
      if (token.type !== 'pair' && !isStop(token)) length++;
    }
    for (const name of namesIn(tokensOf(speaker ?? ''))) add(name, place);
    return Math.min(length, 0xffff);
  });

  const terms = [...postings.keys()].sort();
  const termStarts = new Uint32Array(terms.length + 1);
  const postingStarts = new Uint32Array(terms.length + 1);
  const lists = terms.map((term, at) => {
    const list = postings.get(term) ?? [];
    termStarts[at + 1] = (termStarts[at] as number) + term.length;
    postingStarts[at + 1] = (postingStarts[at] as number) + list.length;
    return list;
  });
  const all = new Uint16Array(postingStarts[terms.length] as number);
  for (const [at, list] of lists.entries()) all.set(list, postingStarts[at]);
  const columns = [
    Uint32Array.of(entries.length, terms.length, all.length),
    Uint32Array.from(entries, (entry) => entry.id),
    Uint32Array.from(entries, (entry) => entry.thread),
    Uint32Array.from(entries, (entry) => minuteOf(entry.time)),
    termStarts,
    postingStarts,
    Uint16Array.from(lengths),
    Uint16Array.from(entries, (entry) => voiceOf(entry.speaker ?? '')),
    all,
    Uint8Array.from(entries, (entry) => traitsOf(entry.text)),
  ];
  return Buffer.concat([...columns.map((column) => new Uint8Array(column.buffer)), Buffer.from(terms.join(''))]);
}

/** A sorted list of terms, each with the entries that hold it. It is read in place and never changes. */
export class Segment {
  readonly ids: Uint32Array;
  readonly threads: Uint32Array;
  readonly minutes: Uint32Array;
  /** In words that carry meaning. */
  readonly lengths: Uint16Array;
  /** A hash of the speaker's name, and 0 for none. */
  readonly voices: Uint16Array;
  readonly traits: Uint8Array;
  readonly #termStarts: Uint32Array;
  readonly #postingStarts: Uint32Array;
  readonly #postings: Uint16Array;
  readonly #terms: string;

  constructor(data: Buffer) {
    const { buffer, byteOffset } = data.byteOffset % 4 ? new Uint8Array(data) : data;
    let offset = byteOffset;
    const advance = (bytes: number) => {
      offset += bytes;
      return offset - bytes;
    };
    const wide = (count: number) => new Uint32Array(buffer, advance(count * 4), count);
    const narrow = (count: number) => new Uint16Array(buffer, advance(count * 2), count);
    const [entries = 0, terms = 0, postings = 0] = wide(HEADER_WORDS);
    this.ids = wide(entries);
    this.threads = wide(entries);
    this.minutes = wide(entries);
    this.#termStarts = wide(terms + 1);
    this.#postingStarts = wide(terms + 1);
    this.lengths = narrow(entries);
    this.voices = narrow(entries);
    this.#postings = narrow(postings);
    this.traits = new Uint8Array(buffer, advance(entries), entries);
    this.#terms = data.toString('utf8', offset - byteOffset);
  }

  /** The postings of the terms from `from` up to, but not with, `to`. */
  postings(from: string, to: string): Uint16Array {
    const first = this.#seek(from, 0);
    const terms = this.#termStarts.length - 1;
    if (first === terms || !this.#isBefore(first, to)) return NONE;
    const end = first + 1 < terms && this.#isBefore(first + 1, to) ? this.#seek(to, first) : first + 1;
    return this.#postings.subarray(this.#postingStarts[first], this.#postingStarts[end]);
  }

  #seek(term: string, from: number): number {
    let [low, high] = [from, this.#termStarts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#isBefore(middle, term)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #isBefore(at: number, term: string): boolean {
    const start = this.#termStarts[at] as number;
    const length = (this.#termStarts[at + 1] as number) - start;
    for (let unit = 0; unit < length && unit < term.length; unit++) {
      const difference = this.#terms.charCodeAt(start + unit) - term.charCodeAt(unit);
      if (difference) return difference < 0;
    }
    return length < term.length;
  }
}
