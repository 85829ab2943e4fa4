import { readDate } from './dates.ts';

/** "Mar-02" is 302. The number is a day or a year. */
export const monthAndNumber = (text: string) => readDate(text)?.monthAndNumber ?? Number.NaN;

const DAYS_IN = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const ascending = (numbers: number[]) => numbers.toSorted((one, other) => one - other);
const gapsIn = (sorted: number[]) => sorted.slice(1).map((next, at) => next - (sorted[at] ?? 0));

/** What the numbers of a column of such dates are, going by which reading makes a likely series. */
export function daysOrYears(distinct: number[]): 'days' | 'years' | undefined {
  const dates = distinct.map((each) => ({ month: Math.floor(each / 100), number: each % 100 }));
  const numbers = new Set(dates.map(({ number }) => number));
  if (numbers.size < 2 || dates.some(({ month, number }) => number < 1 || number > (DAYS_IN[month - 1] ?? 0)))
    return 'years';
  const span = Math.max(...numbers) - Math.min(...numbers);
  if (span >= 27) return 'days';
  const gaps = gapsIn(ascending(dates.map(({ month, number }) => number * 12 + month)));
  const usualGap = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  if (usualGap <= 6 && dates.length > numbers.size) return 'years';
  if (usualGap <= 3 || (span <= 5 && dates.length > numbers.size)) return 'years';
  return span > 12 && gaps.some((gap) => gap !== 12) ? 'days' : undefined;
}

/** Orders days that have no year. They start after the longest gap, so Jan-02 can follow Dec-30. */
export function placesOfDays(distinct: number[]): (day: number) => number {
  const days = ascending(distinct);
  const gaps = gapsIn([(days.at(-1) ?? 0) - 1200, ...days]);
  // From the end of one month to the start of the next is no gap.
  const start = Math.max(...gaps) > 100 ? (days[gaps.indexOf(Math.max(...gaps))] ?? 0) : 0;
  return (day) => (day < start ? day + 1200 : day);
}
