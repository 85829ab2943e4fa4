import { words } from './words.ts';

export interface WrittenDate {
  year?: number;
  month?: number;
  day?: number;
  /** Written like 5/8/2023, which is here read with the day first, and in some countries with the month first. */
  eitherOrder: boolean;
}

const MONTHS = words('jan feb mar apr may jun jul aug sep oct nov dec');
const MONTH = `(?<month>${words(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sept? oct nov dec`).join('|')})\\b\\.?`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?!:)`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)(?!\d)`;
const NUMERAL = String.raw`\d{1,2}|[一二三四五六七八九十]{1,3}`;

/** The most exact spellings come first. A bare "may" or "march" is a month only after a word that leads to one. */
const SPELLINGS = [
  String.raw`\b${YEAR}[-/.](?<month>\d\d?)(?!\d)(?:[-/.](?<day>\d\d?))?`,
  String.raw`\b(?<year>(?:19|20)\d\d)(?<month>[01]\d)(?<day>[0-3]\d)(?!\d)`,
  String.raw`\b(?<day>\d\d?)(?:\. ?|(?<eitherOrder>[-/]))(?<month>\d\d?)[-/.] ?(?<year>(?:19|20)?\d\d)\b`,
  `(?:${YEAR} ?年 ?)?(?<month>${NUMERAL}) ?月份?(?: ?(?<day>${NUMERAL}) ?[日号])?`,
  String.raw`(?<!:)\b${DAY}\.?[ -](?:of )?${MONTH}(?:,?[ -]?${YEAR})?`,
  String.raw`\b${MONTH} (?:the )?${DAY}(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH},? (?:of )?${YEAR}`,
  String.raw`(?<=\b(?:in|of|during|since|last|this|early|late|mid|from|until|by)[ -])${MONTH}`,
  String.raw`\b${YEAR}年?`,
].map((source) => new RegExp(source, 'g'));

function numberOf(written: string | undefined): number | undefined {
  if (written === undefined) return undefined;
  if (/\d/.test(written)) return Number(written);
  if (/[a-z]/.test(written)) return MONTHS.indexOf(written.slice(0, 3)) + 1;
  const digit = (character = '') => (character ? '一二三四五六七八九'.indexOf(character) + 1 : 0);
  const [tens, ones] = written.split('十');
  return ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones);
}

/** Takes the dates, whole or partial, out of a lower-case English or Chinese text. They may not exist: 31 June. */
export function takeDates(text: string): { dates: WrittenDate[]; rest: string } {
  const dates: WrittenDate[] = [];
  let rest = text;
  for (const spelling of SPELLINGS) {
    rest = rest.replace(spelling, (...match) => {
      const { year, month, day, eitherOrder } = match.at(-1);
      dates.push({
        year: year?.length === 2 ? Number(year) + (Number(year) < 70 ? 2000 : 1900) : numberOf(year),
        month: numberOf(month),
        day: numberOf(day),
        eitherOrder: Boolean(eitherOrder),
      });
      return ' ';
    });
  }
  return { dates, rest };
}
