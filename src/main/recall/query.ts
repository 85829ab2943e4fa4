import { COUNT_BITS } from './segment.ts';
import type { Occurrences, ShelfIndex } from './shelf-index.ts';
import { isStop, namesIn, SPEAKER, termOf, tokensOf } from './terms.ts';
import { WEIGHTS } from './weights.ts';

/** A long query is cut to what can be looked up and scored in good time: its first terms, and of those the rarest. */
const MOST_TERMS = 400;
const MOST_LOOKUPS = 30_000;
const MOST_POSTINGS = 600_000;

export interface QueryTerm {
  weight: number;
  /** How many entries have it. */
  count: number;
  /** For each shelf. */
  found: Occurrences[][];
}

const countOf = (found: Occurrences[][]) => found.flat().reduce((sum, { postings }) => sum + postings.length, 0);

export function eachPlace(found: Occurrences[], visit: (place: number) => void): void {
  for (const { base, postings } of found) {
    for (let at = 0; at < postings.length; at++) visit(base + ((postings[at] as number) >> COUNT_BITS));
  }
}

/** Looks up the words of a query, and the speakers that it names. Nothing in a query is syntax. */
export function readQuery(
  query: string,
  shelves: ShelfIndex[],
  unasked: boolean,
): { terms: QueryTerm[]; speakers: Occurrences[][][] } {
  const segments = shelves.reduce((sum, shelf) => sum + shelf.segmentCount, 0);
  const most = Math.min(MOST_TERMS, Math.ceil(MOST_LOOKUPS / (segments + 1)));
  const find = (term: string) => shelves.map((shelf) => shelf.find(term));
  const all = tokensOf(query);
  const telling = all.filter((token) => !isStop(token));
  const tokens = telling.length || unasked ? telling : all;

  const named = [...new Set(namesIn(tokens))].slice(0, most).map((name) => [name, find(name)] as const);
  const speakers = new Map(named.filter(([, found]) => countOf(found)));
  const weights = new Map<string, { weight: number; times: number }>();
  for (const token of tokens) {
    if (weights.size >= most) break;
    const weight = speakers.has(SPEAKER + token.text) ? WEIGHTS.nameInText : WEIGHTS[token.type];
    weights.set(termOf(token), { weight, times: (weights.get(termOf(token))?.times ?? 0) + 1 });
  }

  let postings = 0;
  const terms = [...weights]
    .map(([term, { weight, times }]) => ({ weight: weight * times ** WEIGHTS.repeated, found: find(term) }))
    .map((term) => ({ ...term, count: countOf(term.found) }))
    .filter((term) => term.count)
    .sort((one, other) => one.count - other.count)
    .filter((term, at) => {
      postings += term.count;
      return at === 0 || postings <= MOST_POSTINGS;
    });
  return { terms, speakers: [...speakers.values()] };
}
