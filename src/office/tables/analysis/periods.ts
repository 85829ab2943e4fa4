import { DAY_MS } from '../dates.ts';

export type Period = 'day' | 'week' | 'month' | 'quarter' | 'year';

/** Days are counted from 1970. */
export const dayOf = (iso: string) => Date.parse(iso.slice(0, 10)) / DAY_MS;
export const isoOf = (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10);
/** Monday is 0. */
export const weekdayOf = (day: number) => (((day + 3) % 7) + 7) % 7;

const MONTHS = { month: 1, quarter: 3, year: 12 };

/** The first day of the period that holds `day`, or of one some `steps` on. */
export function startOf(period: Period, day: number, steps = 0): number {
  if (period === 'day') return day + steps;
  if (period === 'week') return day - weekdayOf(day) + steps * 7;
  const date = new Date(day * DAY_MS);
  const month = (Math.floor(date.getUTCMonth() / MONTHS[period]) + steps) * MONTHS[period];
  return Date.UTC(date.getUTCFullYear(), month) / DAY_MS;
}

export const endOf = (period: Period, day: number) => startOf(period, day, 1) - 1;

export function stepsBetween(period: Period, from: number, to: number): number {
  let steps = 0;
  while (startOf(period, from, steps) < to) steps++;
  return steps;
}

export function labelOf(period: Period, start: number): string {
  const iso = isoOf(start);
  if (period === 'quarter') return `${iso.slice(0, 4)}-Q${Math.ceil(Number(iso.slice(5, 7)) / 3)}`;
  return { day: iso, week: `${iso} to ${isoOf(start + 6)}`, month: iso.slice(0, 7), year: iso.slice(0, 4) }[period];
}

/** How much time each date stands for: a month, if there is only ever the first or the last day of one. */
export function grainOf(days: number[]): Period {
  const [first = 0] = days;
  const onEdge = (period: Period) => [startOf, endOf].some((edge) => days.every((day) => day === edge(period, day)));
  if (days.length < 2) return 'day';
  const coarse = (['year', 'quarter', 'month'] as const).find(onEdge);
  if (coarse) return coarse;
  if (days.length < 3) return 'day';
  if (days.every((day) => isoOf(day).slice(8) === isoOf(first).slice(8))) return 'month';
  return days.every((day) => weekdayOf(day) === weekdayOf(first)) ? 'week' : 'day';
}

/** The period that gives a useful number of them. `days` are in order. */
export function periodFor(days: number[], grain: Period): Period {
  if (grain !== 'day') return grain;
  const [first, last] = [days[0] ?? 0, days.at(-1) ?? 0];
  const span = last - first + 1;
  if (span <= 7) return 'day';
  if (first === startOf('month', first) && last === endOf('month', last) && span > 31) return 'month';
  const wholeWeeks = weekdayOf(first) === 0 && weekdayOf(last) >= 4 && days.length > span / 2;
  return span <= (wholeWeeks ? 98 : 56) ? 'week' : 'month';
}
