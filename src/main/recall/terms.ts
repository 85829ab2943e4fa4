import { stemmer } from 'stemmer';
import { BASE_FORMS, STOP_WORDS } from './vocabulary.ts';

/** Scripts that do not put spaces between words, or whose words take their grammar along. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const PIECE = new RegExp(
  String.raw`([${UNSPACED}]+)|((?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,40}(?:\+\+|#)?)|[\p{So}\p{Sc}%]`,
  'gu',
);
const ASCII_PIECE = /[a-z0-9]{1,40}(?:\+\+|#)?|[$%]/g;
const NOT_ASCII = /[^\0-\x7f]/;
const REMEMBERED_STEMS = 50_000;

/** Ends the term of a word as it was written, where that is not its stem. */
export const AS_WRITTEN = '=';
/** Starts the term of a speaker's name. */
export const SPEAKER = '@';

export interface Token {
  /** A `pair` is two neighbouring characters of an unspaced script. */
  type: 'word' | 'character' | 'pair';
  text: string;
}

/** Without case, accents or the difference between full and half width. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|\ufe0f/g, '')
    .normalize('NFC')
    .toLowerCase();
}

export function tokensOf(text: string): Token[] {
  const folded = fold(text);
  if (!NOT_ASCII.test(folded)) return (folded.match(ASCII_PIECE) ?? []).map((word) => ({ type: 'word', text: word }));
  const tokens: Token[] = [];
  for (const [piece, unspaced] of folded.matchAll(PIECE)) {
    if (!unspaced) tokens.push({ type: 'word', text: piece });
    let previous = '';
    for (const character of unspaced ?? '') {
      tokens.push({ type: 'character', text: character });
      if (previous) tokens.push({ type: 'pair', text: previous + character });
      previous = character;
    }
  }
  return tokens;
}

const stems = new Map<string, string>();

export function termOf({ type, text }: Token): string {
  if (type !== 'word') return text;
  let stem = stems.get(text);
  if (stem === undefined) {
    if (stems.size === REMEMBERED_STEMS) stems.clear();
    stem = STOP_WORDS.has(text) ? text : stemmer(BASE_FORMS.get(text) ?? text);
    stems.set(text, stem);
  }
  return stem;
}

export const isStop = ({ type, text }: Token) =>
  type === 'pair' ? [...text].every((character) => STOP_WORDS.has(character)) : STOP_WORDS.has(text);

/** A name is known by its words, or by its pairs of characters. */
export const namesIn = (tokens: Token[]) =>
  tokens.filter((token) => token.type !== 'character' && !isStop(token)).map((token) => SPEAKER + token.text);
