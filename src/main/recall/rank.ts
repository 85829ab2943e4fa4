import type { RecallKind } from '../../contract/recall.ts';
import { DAY_MINUTES } from './days.ts';
import type { IsHidden } from './hidden.ts';
import { namedDays } from './named-days.ts';
import { eachPlace, type QueryTerm, readQuery } from './query.ts';
import { COUNT_BITS, MOST_COUNTED } from './segment.ts';
import type { Occurrences, ShelfIndex } from './shelf-index.ts';
import { ASKS, traitFactors } from './traits.ts';
import { WEIGHTS } from './weights.ts';

export interface Ranked {
  shelf: RecallKind;
  id: number;
  score: number;
}

export interface Ranking {
  query: string;
  limit: number;
  now: number;
  shelves: ShelfIndex[];
  isHidden: IsHidden;
  unasked?: boolean;
}

const LONGEST_REWARDED = 40;
const DATES_SAMPLED = 20_000;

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
function spread({ previous, next, sittings, traits }: ShelfIndex, found: Occurrences[], entries: Tally, talks: Tally) {
  const { answer, after, twoAfter, before, twoBefore } = WEIGHTS;
  for (const { base, postings } of found) {
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      const place = base + (posting >> COUNT_BITS);
      const count = posting & MOST_COUNTED;
      const earlier = previous[place] as number;
      const later = next[place] as number;
      entries.add(place, count);
      entries.add(later, (traits[place] as number) & ASKS ? answer : after);
      entries.add(earlier, before);
      entries.add(next[later] as number, twoAfter);
      entries.add(previous[earlier] as number, twoBefore);
      talks.add(sittings[place] as number, count);
    }
  }
}

/** Each entry's score by its words, and each sitting's by the words of all its entries. */
function scoreWords(shelves: ShelfIndex[], which: number, terms: QueryTerm[]) {
  const shelf = shelves[which] as ShelfIndex;
  const total = (figure: (each: ShelfIndex) => number) => shelves.reduce((sum, each) => sum + figure(each), 0);
  const allEntries = total((each) => each.size);
  const allSittings = total((each) => each.sittingLengths.length);
  const usualLength = total((each) => each.totalLength) / allEntries || 1;
  const usualSitting = shelf.totalLength / shelf.sittingLengths.length || 1;
  const scores = new Float32Array(shelf.size);
  const sittingScores = new Float32Array(shelf.sittingLengths.length);
  const entries = new Tally(shelf.size + 1);
  const sittings = new Tally(sittingScores.length);
  for (const { weight, count, found } of terms) {
    spread(shelf, found[which] ?? [], entries, sittings);
    entries.settle(scores, weight * rarity(count, allEntries), shelf.lengths, usualLength);
    const sittingWeight = WEIGHTS.sitting * weight * rarity(sittings.size, allSittings);
    sittings.settle(sittingScores, sittingWeight, shelf.sittingLengths, usualSitting);
  }
  return { scores, sittingScores };
}

/** A date counts like a word: the fewer entries are from then, the more it tells. */
function rarityOfDays(shelves: ShelfIndex[], dayFit: Float32Array): number {
  let [count, among] = [0, 0];
  for (const { minutes, size } of shelves) {
    among += size;
    const step = Math.ceil(size / DATES_SAMPLED);
    for (let at = 0; at < size; at += step) {
      count += Math.min(step, size - at) * (dayFit[((minutes[at] as number) / DAY_MINUTES) | 0] as number);
    }
  }
  return rarity(count, among);
}

/** The best entries for a query, best first. Of two that score alike, the newer leads. */
export function rank({ query, limit, now, shelves, isHidden, unasked = false }: Ranking): Ranked[] {
  const { terms, speakers } = readQuery(query, shelves, unasked);
  const dayFit = namedDays(query, now);
  const dateWeight = dayFit && !unasked ? WEIGHTS.namedDate * rarityOfDays(shelves, dayFit) : WEIGHTS.passingDate;
  const substance = Float32Array.from({ length: LONGEST_REWARDED + 1 }, (_, words) => (words + 1) ** WEIGHTS.substance);
  const byTraits = traitFactors(query);
  const best: Ranked[] = [];
  let bar = 0;
  const keepBest = () => {
    best.sort((one, other) => other.score - one.score).splice(limit);
    bar = best[limit - 1]?.score ?? 0;
  };

  for (const [which, shelf] of shelves.entries()) {
    const { ids, threads, sittings, minutes, lengths, traits } = shelf;
    const name = shelf.name as RecallKind;
    const { scores, sittingScores } = scoreWords(shelves, which, terms);
    const spoke = new Uint8Array(shelf.size);
    for (const found of speakers) {
      eachPlace(found[which] ?? [], (place) => {
        spoke[place] = 1;
      });
    }
    for (let place = shelf.size - 1; place >= 0; place--) {
      const fit = dayFit ? (dayFit[((minutes[place] as number) / DAY_MINUTES) | 0] as number) : 0;
      // A speaker alone finds an entry too, far behind those that also have a word.
      const own = (scores[place] as number) + fit * dateWeight + 0.01 * (spoke[place] as number);
      if (own === 0) continue;
      const score =
        (own + (sittingScores[sittings[place] as number] as number)) *
        (spoke[place] ? WEIGHTS.speaker : 1) *
        (1 + (WEIGHTS.date - 1) * fit) *
        (byTraits[traits[place] as number] as number) *
        (substance[Math.min(lengths[place] as number, LONGEST_REWARDED)] as number);
      if (score <= bar || isHidden(name, threads[place] as number, ids[place] as number)) continue;
      if (best.push({ shelf: name, id: ids[place] as number, score }) >= limit * 4) keepBest();
    }
  }
  keepBest();
  return best;
}
