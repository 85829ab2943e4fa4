import { takeDates } from '../system/written-dates.ts';
import { DAY_MINUTES, DAYS, dayNumber, minuteOf } from './days.ts';
import { fold } from './terms.ts';

/** The first and the last day. */
type Span = [number, number];

const MOST_DATES = 10;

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

function spanOf(year: number, month?: number, day?: number): Span {
  if (month === undefined) return [dayNumber(year, 1, 1), dayNumber(year, 12, 31)];
  if (day === undefined) return [dayNumber(year, month, 1), dayNumber(year, month + 1, 0)];
  return [dayNumber(year, month, day), dayNumber(year, month, day)];
}

function spanBefore(now: number, unit: string, back: number): Span {
  const date = new Date(now);
  const today = Math.floor(minuteOf(now) / DAY_MINUTES);
  if (unit === 'year') return spanOf(date.getFullYear() - back);
  if (unit === 'month') return spanOf(date.getFullYear(), date.getMonth() + 1 - back);
  if (unit === 'day') return [today - back, today - back];
  const monday = today - ((date.getDay() + 6) % 7) - 7 * back;
  return [monday, monday + 6];
}

/** For each day, from 0 to 1, how well it fits the dates that a query names. Undefined if it names none. */
export function namedDays(query: string, now: number): Float32Array | undefined {
  const spans: Span[] = [];
  let { dates, rest } = takeDates(fold(query));
  const readings = dates
    .slice(0, MOST_DATES)
    .flatMap((date) => (date.eitherOrder ? [date, { ...date, month: date.day, day: date.month }] : [date]));
  for (const { year, month, day } of readings) {
    if ((month ?? 1) > 12 || (day ?? 1) > 31) continue;
    const last = year ?? new Date(now).getFullYear() + 1;
    for (let each = year ?? 1970; each <= last; each++) spans.push(spanOf(each, month, day));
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
