/** Every number that the ranking depends on. bench/recall.ts measures a change. */
export const WEIGHTS = {
  /** BM25's k1 and b. */
  saturation: 1.2,
  lengthPenalty: 0.4,
  word: 1,
  pair: 1,
  character: 0.6,
  /** A speaker's name inside a message is mostly a greeting. */
  nameInText: 0.2,
  /** What a word counts for in the messages after and before the one that has it, and in those one further on. */
  after: 0.4,
  before: 0.2,
  further: 0.2,
  conversation: 0.5,
  /** Added to a factor of 1. */
  speaker: 0.6,
  date: 1.5,
  /** Longer messages tell more. The power of the length. */
  substance: 0.1,
};
