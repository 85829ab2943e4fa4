import { namedDays } from './named-days.ts';
import { eachPlace, type QueryTerm, readQuery } from './query.ts';
import { COUNT_BITS, MOST_COUNTED } from './segment.ts';
import type { Occurrences, ShelfIndex } from './shelf-index.ts';
import type { ShelfName } from './shelves.ts';
import { WEIGHTS } from './weights.ts';

export interface Ranked {
  shelf: ShelfName;
  id: number;
  score: number;
}

export interface Ranking {
  query: string;
  limit: number;
  now: number;
  shelves: ShelfIndex[];
  isHidden(shelf: ShelfName, thread: number, id: number): boolean;
}

const LONGEST_REWARDED = 40;

const rarity = (count: number, among: number) => Math.log(1 + (among - count + 0.5) / (count + 0.5));

/** Sums for one term, which remember the few places that were touched. */
class Tally {
  readonly counts: Float32Array;
  readonly touched: Uint32Array;
  size = 0;

  constructor(places: number) {
    this.counts = new Float32Array(places);
    this.touched = new Uint32Array(places);
  }

  add(place: number, count: number) {
    const sum = this.counts[place] as number;
    if (sum === 0) this.touched[this.size++] = place;
    this.counts[place] = sum + count;
  }

  /** Adds the term's BM25 to `scores`, and starts afresh. */
  settle(scores: Float32Array, weight: number, lengths: Uint16Array | Float32Array, usualLength: number) {
    const { saturation, lengthPenalty } = WEIGHTS;
    const fixed = saturation * (1 - lengthPenalty);
    const perWord = (saturation * lengthPenalty) / usualLength;
    for (let at = 0; at < this.size; at++) {
      const place = this.touched[at] as number;
      const count = this.counts[place] as number;
      this.counts[place] = 0;
      if (place >= lengths.length) continue;
      const damping = fixed + perWord * (lengths[place] as number);
      scores[place] = (scores[place] as number) + (weight * count * (saturation + 1)) / (count + damping);
    }
    this.size = 0;
  }
}

/** A word also counts a little for the messages around it, since an answer rarely repeats its question. */
function spread({ previous, next, threads }: ShelfIndex, found: Occurrences[], entries: Tally, conversations: Tally) {
  const { after, before, further } = WEIGHTS;
  for (const { base, postings } of found) {
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      const place = base + (posting >> COUNT_BITS);
      const count = posting & MOST_COUNTED;
      const earlier = previous[place] as number;
      const later = next[place] as number;
      entries.add(place, count);
      entries.add(later, after);
      entries.add(earlier, before);
      entries.add(next[later] as number, further);
      entries.add(previous[earlier] as number, further * (before / after));
      conversations.add(threads[place] as number, count);
    }
  }
}

/** Each entry's score by its words, and each conversation's by the words of all its entries. */
function scoreWords(shelves: ShelfIndex[], which: number, terms: QueryTerm[]) {
  const shelf = shelves[which] as ShelfIndex;
  const total = (figure: 'size' | 'totalLength' | 'threadCount') =>
    shelves.reduce((sum, each) => sum + each[figure], 0);
  const usualLength = total('totalLength') / total('size') || 1;
  const usualThread = shelf.totalLength / shelf.threadCount || 1;
  const scores = new Float32Array(shelf.size);
  const threadScores = new Float32Array(shelf.threadLengths.length);
  const entries = new Tally(shelf.size + 1);
  const conversations = new Tally(threadScores.length);
  for (const { weight, count, found } of terms) {
    spread(shelf, found[which] ?? [], entries, conversations);
    entries.settle(scores, weight * rarity(count, total('size')), shelf.lengths, usualLength);
    const threadWeight = WEIGHTS.conversation * weight * rarity(conversations.size, total('threadCount'));
    conversations.settle(threadScores, threadWeight, shelf.threadLengths, usualThread);
  }
  return { scores, threadScores };
}

/** The best entries for a query, best first. Of two that score alike, the newer leads. */
export function rank({ query, limit, now, shelves, isHidden }: Ranking): Ranked[] {
  const { terms, speakers } = readQuery(query, shelves);
  const dayFit = namedDays(query, now);
  const substance = Float32Array.from({ length: LONGEST_REWARDED + 1 }, (_, words) => (words + 1) ** WEIGHTS.substance);
  const best: Ranked[] = [];
  let bar = 0;
  const keepBest = () => {
    best.sort((one, other) => other.score - one.score).splice(limit);
    bar = best[limit - 1]?.score ?? 0;
  };

  for (const [which, shelf] of shelves.entries()) {
    const { name, ids, threads, days, lengths } = shelf;
    const { scores, threadScores } = scoreWords(shelves, which, terms);
    const spoke = new Uint8Array(shelf.size);
    for (const found of speakers) {
      eachPlace(found[which] ?? [], (place) => {
        spoke[place] = 1;
      });
    }
    for (let place = shelf.size - 1; place >= 0; place--) {
      const fit = dayFit ? (dayFit[days[place] as number] as number) : 0;
      // A date or a speaker alone finds an entry too, far behind those that also have a word.
      const own = (scores[place] as number) + fit + 0.01 * (spoke[place] as number);
      if (own === 0) continue;
      const thread = threads[place] as number;
      const score =
        (own + (threadScores[thread] as number)) *
        (1 + WEIGHTS.speaker * (spoke[place] as number)) *
        (1 + WEIGHTS.date * fit) *
        (substance[Math.min(lengths[place] as number, LONGEST_REWARDED)] as number);
      if (score <= bar || isHidden(name, thread, ids[place] as number)) continue;
      if (best.push({ shelf: name, id: ids[place] as number, score }) >= limit * 4) keepBest();
    }
  }
  keepBest();
  return best;
}
