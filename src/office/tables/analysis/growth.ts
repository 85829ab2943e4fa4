import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import { difference, ExactSum } from '../exact-sum.ts';
import { endOf, grainOf, isoOf, labelOf, type Period, periodFor, startOf, stepsBetween, weekdayOf } from './periods.ts';

const PERIODS_SHOWN = 14;
const ORDER: Period[] = ['day', 'week', 'month', 'quarter', 'year'];

export interface Tally {
  sum: ExactSum;
  rows: number;
}

export const percentOf = (part: number, whole: number) =>
  whole === 0 ? null : Math.round((part / Math.abs(whole)) * 10_000) / 100 + 0;

/** The first and last days that the data can be taken to cover. A business that is shut at weekends misses nothing then. */
function coverage(days: number[], grain: Period): [number, number] {
  let [from, to] = [days[0] ?? 0, days.at(-1) ?? 0];
  if (grain !== 'day') return [startOf(grain, from), endOf(grain, to)];
  const open = new Set(days.map(weekdayOf));
  const shut = (day: number) => to - from >= 7 && weekdayOf(day) >= 5 && !open.has(weekdayOf(day));
  while (shut(to + 1)) to++;
  while (shut(from - 1)) from--;
  return [from, to];
}

/** Totals by period, and the last period against the one before. An unfinished one is set against as many days. */
export function growthOf(byDay: Map<number, Tally>, wanted: Period | undefined, knownGrain?: Period) {
  const days = [...byDay.keys()].sort((one, other) => one - other);
  const grain = knownGrain ?? grainOf(days);
  const period = wanted ?? periodFor(days, grain);
  if (ORDER.indexOf(period) < ORDER.indexOf(grain))
    throw new YabbyError('bad_request', `The dates go by ${grain}, so they cannot be split by ${period}.`);
  const [from, to] = coverage(days, grain);
  const [first, last] = [startOf(period, days[0] ?? 0), startOf(period, days.at(-1) ?? 0)];
  const isComplete = (start: number) => start >= from && endOf(period, start) <= to;

  function between(start: number, end: number) {
    const tallies = days.flatMap((day) => (day >= start && day <= end ? (byDay.get(day) ?? []) : []));
    const total = tallies.reduce((all, { sum }) => all.add(sum.value), new ExactSum()).value;
    return { total, rows: tallies.reduce((all, { rows }) => all + rows, 0) };
  }

  function compare(start: number) {
    const before = startOf(period, start, -1);
    if (before < first) return undefined;
    // Months differ in length, so data by the month is matched month for month.
    const step = grain === 'week' ? 'day' : grain;
    const [skipped, elapsed] = [stepsBetween(step, before, from), stepsBetween(step, start, to + 1)];
    const stretch = (begin: number): [number, number] => {
      const end = endOf(period, begin);
      return [
        startOf(step, begin, skipped),
        endOf(period, start) <= to ? end : Math.min(end, startOf(step, begin, elapsed) - 1),
      ];
    };
    const [now, then] = [stretch(start), stretch(before)];
    if (now[0] > now[1] || then[0] > then[1]) return undefined;
    const whole = isComplete(start) && isComplete(before);
    const label = ([begin, end]: [number, number]) =>
      whole ? labelOf(period, begin) : `${isoOf(begin)} to ${isoOf(end)}`;
    const [current, previous] = [between(...now).total, between(...then).total];
    const change = difference(current, previous);
    return {
      period: label(now),
      total: current,
      previous_period: label(then),
      previous_total: previous,
      change,
      percent: percentOf(change, previous),
      whole_periods: whole,
    };
  }

  const starts: number[] = [];
  for (let start = last; start >= first && starts.length < PERIODS_SHOWN; start = startOf(period, start, -1))
    starts.unshift(start);
  const growth = compare(last) ?? null;
  const lastComplete = isComplete(last) ? undefined : compare(startOf(period, last, -1));
  const notes = [
    endOf(period, last) > to &&
      `The last ${period} is incomplete: the data ends on ${isoOf(days.at(-1) ?? 0)}, ${plural(endOf(period, last) - to, 'day')} before it does.`,
    growth && !growth.whole_periods && `Growth compares only the stretch that the data covers in both ${period}s.`,
    !growth && `There is no growth figure, since the data covers no matching part of an earlier ${period}.`,
    growth?.percent === null && `Growth has no percentage, since the previous ${period} comes to 0.`,
    (starts[0] ?? first) > first &&
      `Only the last ${PERIODS_SHOWN} ${period}s are listed. Give a longer period to see further back.`,
  ];
  return {
    figures: {
      period,
      periods: starts.map((start) => ({
        period: labelOf(period, start),
        ...between(start, endOf(period, start)),
        ...(!isComplete(start) && { incomplete: true }),
      })),
      growth,
      ...(lastComplete?.whole_periods && { growth_of_last_complete_period: lastComplete }),
    },
    notes: notes.filter((note) => typeof note === 'string'),
  };
}
