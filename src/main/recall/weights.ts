/** Every number that the ranking depends on. bench/recall.ts measures a change. */
export const WEIGHTS = {
  /** BM25's k1 and b. */
  saturation: 1.2,
  lengthPenalty: 0.4,

  word: 1,
  pair: 1,
  character: 0.6,
  /** For being from a day that the query names. It stands for several words. */
  namedDate: 3,
  /** The score for that where the query is a message that was not meant as a search: less than any word's. */
  passingDate: 0.05,
  /** A speaker's name inside a message is mostly a greeting. */
  nameInText: 0.2,
  /** A word that a query repeats weighs its count to this power. */
  repeated: 0.5,

  /** What a word counts for in the messages around the one that has it, and in its whole sitting. */
  answer: 0.7,
  after: 0.3,
  twoAfter: 0.2,
  before: 0.15,
  twoBefore: 0.1,
  sitting: 0.7,

  /** Factors for a message by a speaker whom the query names, or from a day that it names. */
  speaker: 2,
  date: 2,
  /** Factors for a question, for what people say of themselves, and for a time where the query asks for one. */
  asks: 0.85,
  ofSelf: 1.15,
  tellsWhen: 1.3,
  /** Longer messages tell more. The power of the length. */
  substance: 0.1,
};
