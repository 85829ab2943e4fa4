import { words } from '../system/words.ts';
import { DAYS, dayNumber, dayOf } from './days.ts';
import { fold } from './terms.ts';

/** The first and the last day. */
type Span = [number, number];

const MONTHS = words('jan feb mar apr may jun jul aug sep oct nov dec');
const MONTH = `(?<month>${words(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sept? oct nov dec`).join('|')})\\b\\.?`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)(?!\d)`;
const NUMERAL = String.raw`\d{1,2}|[一二三四五六七八九十]{1,3}`;

/** The most exact spellings come first. A bare "may" or "march" is a month only after a word that leads to one. */
const DATES = [
  String.raw`\b${YEAR}[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?`,
  `(?:${YEAR} ?年 ?)?(?<month>${NUMERAL}) ?月份?(?: ?(?<day>${NUMERAL}) ?[日号])?`,
  String.raw`\b${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH} (?:the )?${DAY}(?:,? ?${YEAR})?`,
  String.raw`\b${MONTH},? (?:of )?${YEAR}`,
  String.raw`(?<=\b(?:in|of|during|since|last|this|early|late|mid|from|until|by)[ -])${MONTH}`,
  String.raw`\b${YEAR}年?`,
].map((source) => new RegExp(source, 'g'));

/** How many of a unit to go back from today. */
const RELATIVE: [RegExp, 'day' | 'week' | 'month' | 'year', number][] = [
  [/\bday before yesterday\b|前天/, 'day', 2],
  [/\byesterday\b|\blast night\b|昨天|昨晚/, 'day', 1],
  [/\btoday\b|\bthis morning\b|今天/, 'day', 0],
  [/\blast week(?:end)?\b(?! of)|上个?(?:周|星期)/, 'week', 1],
  [/\bthis week\b|本周|这个?(?:周|星期)/, 'week', 0],
  [/\blast month\b|上个?月/, 'month', 1],
  [/\bthis month\b|本月|这个月/, 'month', 0],
  [/\blast year\b|去年/, 'year', 1],
];

/** People tell of a day for about a week after it. */
const DAYS_AFTER = 7;

function numberOf(written: string): number {
  if (/\d/.test(written)) return Number(written);
  if (/[a-z]/.test(written)) return MONTHS.indexOf(written.slice(0, 3)) + 1;
  const digit = (character = '') => (character ? '一二三四五六七八九'.indexOf(character) + 1 : 0);
  const [tens, ones] = written.split('十');
  return ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones);
}

function spanOf(year: number, month?: number, day?: number): Span {
  if (month === undefined) return [dayNumber(year, 1, 1), dayNumber(year, 12, 31)];
  if (day === undefined) return [dayNumber(year, month, 1), dayNumber(year, month + 1, 0)];
  return [dayNumber(year, month, day), dayNumber(year, month, day)];
}

function spanBefore(now: number, unit: string, back: number): Span {
  const date = new Date(now);
  if (unit === 'year') return spanOf(date.getFullYear() - back);
  if (unit === 'month') return spanOf(date.getFullYear(), date.getMonth() + 1 - back);
  if (unit === 'day') return [dayOf(now) - back, dayOf(now) - back];
  const monday = dayOf(now) - ((date.getDay() + 6) % 7) - 7 * back;
  return [monday, monday + 6];
}

/** For each day, from 0 to 1, how well it fits the dates that a query names. Undefined if it names none. */
export function namedDays(query: string, now: number): Float32Array | undefined {
  const spans: Span[] = [];
  let rest = fold(query);
  for (const pattern of DATES) {
    for (const { groups = {} } of [...rest.matchAll(pattern)].slice(0, 10)) {
      const [year, month, day] = [groups.year, groups.month, groups.day].map((part) =>
        part ? numberOf(part) : undefined,
      );
      if ((month ?? 1) > 12 || (day ?? 1) > 31) continue;
      const last = year ?? new Date(now).getFullYear() + 1;
      for (let each = year ?? 1970; each <= last; each++) spans.push(spanOf(each, month, day));
    }
    rest = rest.replace(pattern, ' ');
  }
  for (const [pattern, unit, back] of RELATIVE) {
    if (pattern.test(rest)) spans.push(spanBefore(now, unit, back));
    rest = rest.replace(pattern, ' ');
  }
  if (spans.length === 0) return undefined;

  const fit = new Float32Array(DAYS);
  for (const [first, last] of spans) {
    for (let day = Math.max(first, 1); day <= last + DAYS_AFTER && day < DAYS; day++) {
      fit[day] = Math.max(fit[day] as number, day <= last ? 1 : 0.6 * (1 - (day - last - 1) / DAYS_AFTER));
    }
  }
  return fit;
}
