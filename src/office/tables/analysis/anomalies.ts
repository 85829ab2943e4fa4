import { isoOf } from './periods.ts';

const FEWEST_TO_JUDGE = 5;
const FEWEST_IN_GROUP = 8;
/** How many times as far from the median as the ninth decile (or the first) a value must lie. */
const FENCE = 2.5;
const RARE = 0.2;
const STRAY_DAYS = 180;

export interface Anomaly {
  row: number;
  value: number | string | null;
  group?: string;
  reason: string;
  /** The higher, the sooner it is listed. */
  weight: number;
}

/** What is kept of each row, in columns, so that a million rows take little room. NaN is no value or no date. */
export interface Entries {
  rows: number[];
  values: number[];
  days: number[];
  groups: number[];
  fingerprints: number[];
}

const quantile = (sorted: Float64Array, share: number) =>
  sorted[share > 0.5 ? Math.floor(share * (sorted.length - 1)) : Math.ceil(share * (sorted.length - 1))] ?? 0;

function medianOf(sorted: Float64Array): number {
  const middle = (sorted.length - 1) / 2;
  return Number((((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2).toPrecision(15));
}

/** Amounts are skewed, so the upper fence is set on their ratios. */
function fencesOf(sizes: number[]) {
  const sorted = Float64Array.from(sizes).sort();
  const median = medianOf(sorted);
  const spread = quantile(sorted, 0.9) / median;
  return {
    median,
    high: median * (spread === 1 ? 5 : Math.max(2, spread ** FENCE)),
    low: Math.min(median / 3, median - FENCE * (median - quantile(sorted, 0.1))),
  };
}

/** The days outside which a date is more likely mistyped than meant. */
export function usualDays({ days }: Entries): [number, number] {
  const sorted = Float64Array.from(days)
    .filter((day) => !Number.isNaN(day))
    .sort();
  const [early, late] = [quantile(sorted, 0.02), quantile(sorted, 0.98)];
  const margin = sorted.length < FEWEST_IN_GROUP ? Number.POSITIVE_INFINITY : Math.max(STRAY_DAYS, late - early);
  return [early - margin, late + margin];
}

/** Each row whose fingerprint was seen before, with the place of the first. */
function* repeats({ fingerprints }: Entries): Generator<[at: number, first: number]> {
  const twice = new Set(
    Float64Array.from(fingerprints)
      .sort()
      .filter((each, at, all) => each === all[at - 1]),
  );
  // Where many rows are alike, being alike is no sign of a mistake.
  if (twice.size > Math.max(3, fingerprints.length / 20)) return;
  const firsts = new Map<number, number>();
  for (const [at, fingerprint] of fingerprints.entries()) {
    const first = firsts.get(fingerprint);
    if (first !== undefined) yield [at, first];
    else if (twice.has(fingerprint)) firsts.set(fingerprint, at);
  }
}

export function* anomaliesIn(entries: Entries, groupNames: string[], hasDates: boolean): Generator<Anomaly> {
  const { rows, values, days, groups } = entries;
  const count = (sign: number) => values.reduce((all, value) => all + Number(Math.sign(value) === sign), 0);
  const [positive, negative] = [count(1), count(-1)];
  const usualSign = negative > positive ? -1 : 1;
  const otherSignIsRare =
    Math.min(positive, negative) <= Math.max(1, (positive + negative) * RARE) && positive + negative > 3;

  const sizes = groupNames.map((): number[] => []);
  for (const [at, value] of values.entries())
    if (value * usualSign > 0) sizes[groups[at] ?? 0]?.push(value * usualSign);
  const ofGroups = sizes.map((own) => (own.length >= FEWEST_IN_GROUP && sizes.length > 1 ? fencesOf(own) : undefined));
  const overall = Math.max(positive, negative) >= FEWEST_TO_JUDGE ? fencesOf(sizes.flat()) : undefined;
  const [earliest, latest] = usualDays(entries);
  const anomaly = (at: number, reason: string, weight: number): Anomaly => ({
    row: rows[at] ?? 0,
    value: Number.isNaN(values[at]) ? null : (values[at] ?? null),
    ...(groupNames[groups[at] ?? 0] && { group: groupNames[groups[at] ?? 0] }),
    reason,
    weight,
  });

  for (const [at, value] of values.entries()) {
    const own = ofGroups[groups[at] ?? 0];
    const [fences, size, day] = [own ?? overall, value * usualSign, days[at] ?? Number.NaN];
    if (Number.isNaN(value)) yield anomaly(at, 'It has no number, so it is in no total', 3);
    else if (size < 0 && otherSignIsRare)
      yield anomaly(
        at,
        usualSign > 0 ? 'Negative, where most are positive' : 'Positive, where most are negative',
        4 - size / (fences?.median ?? 1),
      );
    else if (fences && (size > fences.high || (size >= 0 && size < fences.low))) {
      const ratio = size / fences.median;
      const against = `the median of ${own ? 'its group' : 'all rows'}, ${fences.median * usualSign}`;
      yield ratio > 1
        ? anomaly(at, `${Number(ratio.toFixed(1))} times ${against}`, 2 + ratio)
        : anomaly(at, `Only ${Number((ratio * 100).toPrecision(2))}% of ${against}`, 3 - ratio);
    }
    if (hasDates && Number.isNaN(day)) yield anomaly(at, 'It has no date, so it is in the total but in no period', 3);
    if (day < earliest || day > latest)
      yield anomaly(at, `Its date, ${isoOf(day)}, is far from all others, so it is in the total but in no period`, 50);
  }
  for (const [at, first] of repeats(entries))
    yield anomaly(at, `The same as row ${rows[first]} in every column. Both are counted`, 5);
}

/** 53 bits of a row's values. */
export function fingerprintOf(values: unknown[]): number {
  let [high, low] = [0x9e3779b9, 0x811c9dc5];
  for (const value of values) {
    const text = String(value);
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0xffff;
      high = Math.imul(high ^ code, 0x85ebca6b) ^ (high >>> 15);
      low = Math.imul(low ^ code, 0x01000193);
    }
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
