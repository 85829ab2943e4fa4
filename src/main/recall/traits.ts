import { WEIGHTS } from './weights.ts';

/** What kind of message this is, whatever it is about. One bit each. */
export const ASKS = 1;
const TELLS_TIME = 2;
const OF_SELF = 4;

const QUESTION_END = /[?？][^\p{L}\p{N}]*$/u;
const TIME_WORD = new RegExp(
  [
    String.raw`\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|last night|(?:week|weekend|month|year)s?)\b`,
    String.raw`\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d)\b`,
    String.raw`[昨今明前后][天晚年]|[上下这本]个?(?:周|月|星期)|\d[月日号]`,
  ].join('|'),
  'i',
);
const FIRST_PERSON = /\b(?:i|im|ive|my|we|our)\b|我/i;
const ASKS_WHEN = /^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b|什么时候|哪一?[天年]|多久/i;

export const traitsOf = (text: string) =>
  (QUESTION_END.test(text.slice(-8)) ? ASKS : 0) |
  (TIME_WORD.test(text) ? TELLS_TIME : 0) |
  (FIRST_PERSON.test(text) ? OF_SELF : 0);

/** For each set of traits, what it multiplies a score by. */
export function traitFactors(query: string): Float32Array {
  const timely = ASKS_WHEN.test(query) ? WEIGHTS.tellsWhen : 1;
  return Float32Array.from(
    { length: OF_SELF * 2 },
    (_, traits) =>
      (traits & ASKS ? WEIGHTS.asks : 1) * (traits & TELLS_TIME ? timely : 1) * (traits & OF_SELF ? WEIGHTS.ofSelf : 1),
  );
}
